package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.primitives.Longs;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.SlotMinute;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.store.capacity.CapacityFacts;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sums JOBS_TIMELINE, whose rows are a job's seconds, or our query, whose rows are minutes. */
public final class SlotRows implements Consumer<ExportRow> {
  /** A minute takes about 0.6 kB of heap. */
  private static final int MAX_MINUTES = 250_000;

  private static final Pattern SECOND = Pattern.compile("([0-5]?\\d)=(\\d{1,15})");

  private record Minute(String project, @Nullable String reservation, Instant start) {}

  private final @Nullable String project;
  private final Map<Minute, long[]> minutes = new HashMap<>();
  private final Map<String, Range<Instant>> shown = new HashMap<>();
  private final SeenRows seen = new SeenRows("minutes of single jobs", "slot-timeline.sql");
  private @Nullable String location;

  /** The project is for rows that name none. */
  public SlotRows(@Nullable String project) {
    this.project = project;
  }

  @Override
  public void accept(ExportRow row) {
    String projectId = QualifiedNames.project(row, project);
    Instant start = row.requiredTime(ExportColumn.PERIOD_START);
    boolean summed = row.has(ExportColumn.SLOT_MS_BY_SECOND);
    ChronoUnit unit = summed ? ChronoUnit.MINUTES : ChronoUnit.SECONDS;
    if (!start.equals(start.truncatedTo(unit))) {
      throw row.invalid(
          ExportColumn.PERIOD_START, start + " is not a whole " + (summed ? "minute" : "second"));
    }
    String reservation = JobRows.reservation(row);
    locate(row, reservation);
    shown.merge(projectId, Range.closedOpen(start, start.plus(1, unit)), Range::span);
    Minute minute = new Minute(projectId, reservation, start.truncatedTo(ChronoUnit.MINUTES));
    if (summed) {
      minutes.put(minute, row.required(ExportColumn.SLOT_MS_BY_SECOND, SlotRows::seconds));
    } else {
      long slotMs = requireNonNullElse(row.count(ExportColumn.PERIOD_SLOT_MS), 0L);
      int second = (int) (start.getEpochSecond() % 60);
      if (slotMs > 0 && isCounted(row, reservation) && !repeats(row, minute, second)) {
        minutes.computeIfAbsent(minute, key -> new long[60])[second] += slotMs;
      }
    }
    if (minutes.size() > MAX_MINUTES) {
      throw new InputException(
          "takes the file past "
              + Formats.count(MAX_MINUTES)
              + " minutes of slot use, counting each project and reservation apart. Export fewer days at a time");
    }
  }

  private boolean repeats(ExportRow row, Minute minute, int second) {
    String job = row.text(ExportColumn.JOB_ID);
    Long seconds = job == null ? null : seen.add(List.of(minute, job), 1L << second);
    return seconds != null && (seconds & (1L << second)) != 0;
  }

  /** The same condition as in queries/bigquery/slot-timeline.sql. */
  private static boolean isCounted(ExportRow row, @Nullable String reservation) {
    return !"SCRIPT".equals(row.upperCase(ExportColumn.STATEMENT_TYPE))
        && !"default-pipeline".equals(reservation)
        && (reservation != null
            || requireNonNullElse(row.upperCase(ExportColumn.JOB_TYPE), "QUERY").equals("QUERY"));
  }

  private void locate(ExportRow row, @Nullable String reservation) {
    String named = row.location();
    String here =
        named != null || reservation == null ? named : JobRows.locationOf(reservation).orElse(null);
    if (here != null && location != null && !here.equals(location)) {
      throw row.invalid(
          named != null ? ExportColumn.LOCATION : ExportColumn.RESERVATION_ID,
          "is in %s, and earlier rows are in %s. Import each location as a file of its own"
              .formatted(Location.display(here), Location.display(location)));
    }
    location = here != null ? here : location;
  }

  private static long[] seconds(String text) {
    long[] slotMs = new long[60];
    for (String part : Splitter.on(' ').omitEmptyStrings().split(text)) {
      Matcher second = SECOND.matcher(part);
      if (!second.matches()) {
        throw InputException.ofValue(
            part, "is not a second and its slot milliseconds, such as 59=1200");
      }
      slotMs[Integer.parseInt(second.group(1))] = Long.parseLong(second.group(2));
    }
    return slotMs;
  }

  /** Null if the rows name neither a location nor a reservation. */
  public @Nullable String location() {
    return location;
  }

  /** For each project, the range from its first row to its last. */
  public Map<String, Range<Instant>> shown() {
    return shown;
  }

  public List<SlotMinute> minutes(String inLocation) {
    return minutes.entrySet().stream()
        .map(
            minute ->
                new SlotMinute(
                    minute.getKey().project(),
                    inLocation,
                    minute.getKey().reservation(),
                    minute.getKey().start(),
                    Longs.asList(minute.getValue())))
        .toList();
  }

  /** The minutes within each project's range, in which the rows are known to be complete. */
  public CapacityFacts minutes(
      String inLocation, Map<String, Range<Instant>> complete, List<CapacityRange> stored) {
    Map<String, RangeSet<Instant>> kept = new HashMap<>();
    List<CapacityRange> ranges = new ArrayList<>();
    complete.forEach(
        (projectId, range) -> {
          ProjectLocation place = new ProjectLocation(projectId, inLocation);
          RangeSet<Instant> safe = TreeRangeSet.create(List.of(range));
          // A stored minute is replaced whole, so it stays if it has seconds that these rows lack.
          for (Instant edge : List.of(range.lowerEndpoint(), range.upperEndpoint())) {
            Range<Instant> minute = TimeRanges.widened(edge, edge, ChronoUnit.MINUTES);
            if (!safe.enclosesAll(
                place.covered(CapacityRange.Kind.TIMELINE, stored).subRangeSet(minute))) {
              safe.remove(minute);
            }
          }
          kept.put(projectId, safe);
          ranges.addAll(place.ranges(CapacityRange.Kind.TIMELINE, safe));
        });
    List<SlotMinute> inside =
        minutes(inLocation).stream()
            .filter(
                minute ->
                    kept.getOrDefault(minute.project(), ImmutableRangeSet.of())
                        .intersects(
                            Range.closedOpen(minute.minute(), minute.minute().plusSeconds(60))))
            .toList();
    return CapacityFacts.ofMinutes(inside, ranges);
  }
}
