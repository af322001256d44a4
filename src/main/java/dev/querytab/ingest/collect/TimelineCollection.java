package dev.querytab.ingest.collect;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ingest.rows.ProjectLocation;
import dev.querytab.ingest.rows.SlotRows;
import dev.querytab.ingest.rows.TimeRanges;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.SlotMinute;
import dev.querytab.store.Store;
import dev.querytab.store.capacity.CapacityFacts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the slot time that one source's jobs used in each second. */
record TimelineCollection(Store store, ViewReader reader, CollectionSource source, Instant now) {
  private static final int HISTORY_DAYS = 31;
  private static final int MINUTES_PER_WRITE = 20_000;

  /** How much is read again, for jobs whose seconds were slow to show. */
  private static final Duration OVERLAP = Duration.ofHours(6);

  /** Reads a week at a time, oldest first, and marks each as covered once it is stored. */
  void run(int backfillDays) {
    SettledTime settled = new SettledTime(store, source, SourceView.JOBS_TIMELINE);
    RangeSet<Instant> before = settled.ranges();
    Instant from = daysAgo(Math.min(HISTORY_DAYS, backfillDays));
    if (!before.isEmpty()) {
      from =
          Comparators.min(
              from, Comparators.max(before.span().upperEndpoint(), daysAgo(HISTORY_DAYS)));
    }
    Set<String> projects = knownProjects(before);
    RangeSet<Instant> known = TreeRangeSet.create();
    Consumer<Range<Instant>> read =
        window -> {
          known.addAll(reader.retries().run(() -> read(window, projects)));
          markCovered(projects, known);
          settled.add(window, minute(now.minus(OVERLAP)));
        };
    Range<Instant> wanted = Range.closedOpen(from, minute(now.minus(TimeRanges.VIEW_LAG)));
    List<Range<Instant>> weeks =
        settled.gaps(wanted).stream().flatMap(TimelineCollection::weeks).toList();
    CappedRead.eachInHalves(weeks, ChronoUnit.HOURS, read);
  }

  private static Stream<Range<Instant>> weeks(Range<Instant> gap) {
    return Stream.iterate(gap.lowerEndpoint(), gap, start -> start.plus(ReadPlan.SLICE))
        .map(start -> Range.closedOpen(start, start.plus(ReadPlan.SLICE)).intersection(gap));
  }

  private void markCovered(Set<String> projects, RangeSet<Instant> known) {
    List<CapacityRange> ranges = new ArrayList<>();
    for (String project : projects) {
      ProjectLocation place = new ProjectLocation(project, source.location());
      ranges.addAll(place.ranges(CapacityRange.Kind.TIMELINE, known));
    }
    CapacityFacts.ofMinutes(List.of(), ranges).write(store);
  }

  /** For an organization, the projects in its last read, which may have been idle since. */
  private Set<String> knownProjects(RangeSet<Instant> settled) {
    if (source.organization() == null) {
      return new HashSet<>(Set.of(source.project()));
    }
    return store.read(CapacityFacts::collectedRanges).stream()
        .filter(
            range ->
                range.kind() == CapacityRange.Kind.TIMELINE
                    && range.location().equals(source.location())
                    && !settled.isEmpty()
                    && !range.until().isBefore(settled.span().upperEndpoint()))
        .map(CapacityRange::project)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /**
   * Each row is a whole minute, so they can be stored as they come. Adds the projects seen, and
   * returns the time in which no row was unreadable.
   */
  private RangeSet<Instant> read(Range<Instant> window, Set<String> projects) {
    ViewQuery query = source.query(SourceView.JOBS_TIMELINE).during("read", window);
    UnreadableRows unreadable = new UnreadableRows(query);
    List<SlotMinute> pending = new ArrayList<>();
    reader
        .run(query)
        .forEach(
            rows -> {
              SlotRows slots = new SlotRows(null);
              rows.forEach(row -> unreadable.offer(row, slots));
              projects.addAll(slots.shown().keySet());
              pending.addAll(slots.minutes(source.location()));
              if (pending.size() >= MINUTES_PER_WRITE) {
                flush(pending);
              }
            });
    flush(pending);
    unreadable.save(store, now);
    return unreadable.intact(ChronoUnit.HOURS);
  }

  private Instant daysAgo(int days) {
    return minute(now.minus(Duration.ofDays(days)));
  }

  private void flush(List<SlotMinute> pending) {
    CapacityFacts.ofMinutes(pending, List.of()).write(store);
    pending.clear();
  }

  private static Instant minute(Instant time) {
    return time.truncatedTo(ChronoUnit.MINUTES);
  }
}
