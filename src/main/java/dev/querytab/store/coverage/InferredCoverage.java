package dev.querytab.store.coverage;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Works out which time the files that state no span cover. It starts afresh from all the files of
 * the same projects at each import, so that their order and their cuts make no difference.
 */
public final class InferredCoverage {
  /** Jobs show where their files begin and end if they are this many, or on most days of a week. */
  private static final int ENOUGH_JOBS = 100;

  private static final int ENOUGH_DAYS = 7;

  /** Fewer days will do if they are busy. */
  private static final int ENOUGH_BUSY_DAYS = 3;

  private static final int JOBS_ON_A_BUSY_DAY = 10;
  private static final double MOST_DAYS = 0.6;

  /** A project that a file lacks was quiet, if it is that quiet at least this often. */
  private static final double LIKELY = 0.25;

  private record Place(@Nullable String project, String location, long daysWithJobs) {}

  /** The minutes, since the epoch, of a file's first job and its last. */
  private record Piece(long first, long last) {
    LongStream days() {
      return LongStream.rangeClosed(first / BusyMinutes.DAY, last / BusyMinutes.DAY);
    }
  }

  private final SetMultimap<Place, Piece> pieces = HashMultimap.create();
  private final NavigableMap<Long, Long> jobsByMinute = new TreeMap<>();

  private InferredCoverage(Handle handle) {
    handle
        .createQuery(Sql.file("coverage/plain-exports"))
        .map(
            (row, context) ->
                Map.entry(
                    new Place(
                        row.getString("project"),
                        row.getString("location"),
                        row.getLong("days_with_jobs")),
                    new Piece(row.getLong("first_minute"), row.getLong("last_minute"))))
        .forEach(row -> pieces.put(row.getKey(), row.getValue()));
    handle
        .createQuery(Sql.file("coverage/busy-minutes"))
        .map((row, context) -> Map.entry(row.getLong("minute"), row.getLong("jobs")))
        .forEach(row -> jobsByMinute.put(row.getKey(), row.getValue()));
  }

  /** For the file whose jobs have just been merged. */
  public static void add(Handle handle) {
    Sql.runScript(handle, "coverage/cover-staged");
    CollectedRanges.insert(handle, new InferredCoverage(handle).spans());
  }

  private List<CollectedRange> spans() {
    BusyMinutes busy = new BusyMinutes(jobsByMinute.navigableKeySet());
    long now = Instant.now().getEpochSecond() / 60;
    Map<Piece, Range<Instant>> covered = new HashMap<>();
    for (Piece piece : Set.copyOf(pieces.values())) {
      // However quiet the rest of today usually is, it has not happened yet.
      long last =
          Math.min(busy.quietUntil(piece.last()), piece.last() > now ? Long.MAX_VALUE : now);
      covered.put(
          piece, Range.closedOpen(instant(busy.quietSince(piece.first())), instant(last + 1)));
    }
    Set<Long> days =
        covered.keySet().stream().flatMapToLong(Piece::days).boxed().collect(Collectors.toSet());
    CollectedRange.Scope reach =
        showTheirEnds(days) ? CollectedRange.Scope.EXPORT : CollectedRange.Scope.SPARSE_EXPORT;
    List<CollectedRange> spans = new ArrayList<>();
    for (Place place : pieces.keySet()) {
      double quietDays = Math.max(0, 1 - (double) place.daysWithJobs() / days.size());
      RangeSet<Instant> times = TreeRangeSet.create();
      covered.forEach(
          (piece, time) -> {
            double length = Math.max(1, (double) (piece.last() - piece.first()) / BusyMinutes.DAY);
            if (pieces.containsEntry(place, piece) || Math.pow(quietDays, length) >= LIKELY) {
              times.add(time);
            }
          });
      for (Range<Instant> time : times.asRanges()) {
        spans.add(
            new CollectedRange(
                reach,
                place.project(),
                place.location(),
                time.lowerEndpoint(),
                time.upperEndpoint()));
      }
    }
    return spans;
  }

  private boolean showTheirEnds(Set<Long> days) {
    Map<Long, Long> jobsByDay =
        jobsByMinute.entrySet().stream()
            .filter(minute -> days.contains(minute.getKey() / BusyMinutes.DAY))
            .collect(
                Collectors.toMap(
                    minute -> minute.getKey() / BusyMinutes.DAY, Map.Entry::getValue, Long::sum));
    long jobs = jobsByDay.values().stream().mapToLong(Long::longValue).sum();
    boolean busy =
        days.size() >= ENOUGH_BUSY_DAYS && jobs >= (long) JOBS_ON_A_BUSY_DAY * days.size();
    return jobs >= ENOUGH_JOBS
        || (jobsByDay.size() >= MOST_DAYS * days.size()
            && (busy || jobsByDay.size() >= ENOUGH_DAYS));
  }

  private static Instant instant(long minute) {
    return Instant.ofEpochSecond(minute * 60);
  }
}
