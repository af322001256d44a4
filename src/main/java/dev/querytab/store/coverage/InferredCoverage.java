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
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * Infers the time range of export files that state none. Each import starts afresh from all the
 * files of the same projects, so neither their order nor how they were split makes a difference.
 */
public final class InferredCoverage {
  /** A file's range can be inferred from this many jobs, or from jobs on most of a week's days. */
  private static final int ENOUGH_JOBS = 100;

  private static final int ENOUGH_DAYS = 7;

  /** Fewer days will do if they are busy. */
  private static final int ENOUGH_BUSY_DAYS = 3;

  private static final int JOBS_ON_A_BUSY_DAY = 10;
  private static final double MOST_DAYS = 0.6;

  /** A project missing from a file counts as idle, if so long a pause is at least this likely. */
  private static final double MIN_CHANCE_OF_PAUSE = 0.25;

  private record Place(@Nullable String project, String location, long daysWithJobs) {}

  /** The minutes, since the epoch, of a file's first job and its last. */
  private record FileRange(long first, long last) {
    LongStream days() {
      return LongStream.rangeClosed(first / BusyMinutes.DAY, last / BusyMinutes.DAY);
    }
  }

  private record PlaceInFile(@Nested Place place, @Nested FileRange file) {}

  private final SetMultimap<Place, FileRange> files = HashMultimap.create();
  private final NavigableMap<Long, Long> jobsByMinute = new TreeMap<>();

  private InferredCoverage(Handle handle) {
    handle
        .createQuery(Sql.file("coverage/plain-exports"))
        .mapTo(PlaceInFile.class)
        .forEach(row -> files.put(row.place(), row.file()));
    handle
        .createQuery("SELECT minute, sum(jobs) AS jobs FROM seen_minutes GROUP BY minute")
        .map((row, context) -> Map.entry(row.getLong("minute"), row.getLong("jobs")))
        .forEach(row -> jobsByMinute.put(row.getKey(), row.getValue()));
  }

  /** Records the file whose jobs were just merged, and recomputes its projects' ranges. */
  public static void add(Handle handle, Instant now) {
    Sql.runScript(handle, "coverage/cover-staged");
    CollectedRanges.insert(handle, new InferredCoverage(handle).ranges(now.getEpochSecond() / 60));
  }

  private List<CollectedRange> ranges(long nowMinute) {
    BusyMinutes busy = new BusyMinutes(jobsByMinute.navigableKeySet());
    Map<FileRange, Range<Instant>> covered = new HashMap<>();
    for (FileRange file : Set.copyOf(files.values())) {
      // However quiet the rest of today usually is, it has not happened yet.
      long last =
          Math.min(
              busy.quietUntil(file.last()), file.last() > nowMinute ? Long.MAX_VALUE : nowMinute);
      covered.put(
          file, Range.closedOpen(instant(busy.quietSince(file.first())), instant(last + 1)));
    }
    Set<Long> days =
        covered.keySet().stream()
            .flatMapToLong(FileRange::days)
            .boxed()
            .collect(Collectors.toSet());
    CollectedRange.Scope scope =
        hasEnoughJobs(days) ? CollectedRange.Scope.EXPORT : CollectedRange.Scope.SPARSE_EXPORT;
    List<CollectedRange> ranges = new ArrayList<>();
    for (Place place : files.keySet()) {
      double quietDays = Math.max(0, 1 - (double) place.daysWithJobs() / days.size());
      RangeSet<Instant> times = TreeRangeSet.create();
      covered.forEach(
          (file, time) -> {
            double length = Math.max(1, (double) (file.last() - file.first()) / BusyMinutes.DAY);
            if (files.containsEntry(place, file)
                || Math.pow(quietDays, length) >= MIN_CHANCE_OF_PAUSE) {
              times.add(time);
            }
          });
      for (Range<Instant> time : times.asRanges()) {
        ranges.add(CollectedRange.of(scope, place.project(), place.location(), time));
      }
    }
    return ranges;
  }

  private boolean hasEnoughJobs(Set<Long> days) {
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
