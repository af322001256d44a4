package dev.querytab.collect;

import com.google.common.collect.Range;
import dev.querytab.ledger.CapacitySpan;
import dev.querytab.ledger.SlotMinute;
import dev.querytab.rows.ProjectLocation;
import dev.querytab.rows.SlotRows;
import dev.querytab.rows.TimeRanges;
import dev.querytab.store.CapacityFacts;
import dev.querytab.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the slot time that one source's jobs used in each second. */
record TimelineCollection(
    Store store, Warehouse warehouse, Retries retries, Source source, Instant now) {
  private static final int HISTORY_DAYS = 31;
  private static final int MINUTES_PER_WRITE = 20_000;

  /** Read again, for jobs whose seconds were slow to show. */
  private static final Duration OVERLAP = Duration.ofHours(6);

  /** Oldest first, a week to a query, each stored with its span. */
  void run(int backfillDays, @Nullable Instant lastSuccess) {
    Range<Instant> wanted =
        Range.closedOpen(
            minute(now.minus(Duration.ofDays(Math.min(HISTORY_DAYS, backfillDays)))),
            minute(now.minus(TimeRanges.VIEW_LAG)));
    Range<Instant> kept =
        Range.closedOpen(minute(now.minus(Duration.ofDays(HISTORY_DAYS))), wanted.upperEndpoint());
    Instant from = resumeAt(wanted, kept, lastSuccess);
    Set<String> projects = knownProjects(from);
    for (Instant start = from;
        start.isBefore(kept.upperEndpoint());
        start = start.plus(ReadPlan.SLICE)) {
      Range<Instant> slice = Range.closedOpen(start, start.plus(ReadPlan.SLICE)).intersection(kept);
      projects.addAll(retries.run(() -> read(slice)));
      Range<Instant> soFar = Range.closedOpen(from, slice.upperEndpoint());
      new CapacityFacts(
              List.of(),
              List.of(),
              List.of(),
              projects.stream()
                  .map(
                      project ->
                          new ProjectLocation(project, source.location())
                              .span(CapacitySpan.Kind.TIMELINE, soFar))
                  .toList())
          .write(store);
    }
  }

  /** Spans are by project, so an organization goes by its last success. */
  private Instant resumeAt(
      Range<Instant> wanted, Range<Instant> kept, @Nullable Instant lastSuccess) {
    Instant readUntil = lastSuccess;
    if (source.organization() == null) {
      Range<Instant> read =
          new ProjectLocation(source.project(), source.location())
              .covered(
                  CapacitySpan.Kind.TIMELINE,
                  store.read(handle -> CapacityFacts.spansOf(handle, source.project())))
              .rangeContaining(wanted.lowerEndpoint());
      readUntil =
          read != null
              ? read.upperEndpoint()
              : lastSuccess != null && lastSuccess.isBefore(wanted.lowerEndpoint().plus(OVERLAP))
                  ? lastSuccess
                  : null;
    }
    return readUntil == null
        ? wanted.lowerEndpoint()
        : Collections.max(List.of(minute(readUntil.minus(OVERLAP)), kept.lowerEndpoint()));
  }

  /**
   * Of an organization, those that its last reading showed, though they may have been idle since.
   */
  private Set<String> knownProjects(Instant from) {
    return source.organization() == null
        ? new HashSet<>(Set.of(source.project()))
        : store.read(CapacityFacts::spans).stream()
            .filter(
                span ->
                    span.kind() == CapacitySpan.Kind.TIMELINE
                        && span.location().equals(source.location())
                        && span.until()
                            .equals(minute(from.plus(OVERLAP).minus(TimeRanges.VIEW_LAG))))
            .map(CapacitySpan::project)
            .collect(Collectors.toCollection(HashSet::new));
  }

  /** Each row is a whole minute, so they can be stored as they come. Returns the projects seen. */
  private Set<String> read(Range<Instant> slice) throws InterruptedException {
    Set<String> projects = new HashSet<>();
    List<SlotMinute> pending = new ArrayList<>();
    warehouse.read(
        source,
        source.sql(View.JOBS_TIMELINE),
        Warehouse.reading(slice),
        rows -> {
          SlotRows slots = new SlotRows(null);
          rows.forEach(slots);
          projects.addAll(slots.shown().keySet());
          pending.addAll(slots.minutes(source.location()));
          if (pending.size() >= MINUTES_PER_WRITE) {
            flush(pending);
          }
        });
    flush(pending);
    return projects;
  }

  private void flush(List<SlotMinute> pending) {
    new CapacityFacts(List.of(), List.of(), pending, List.of()).write(store);
    pending.clear();
  }

  private static Instant minute(Instant time) {
    return time.truncatedTo(ChronoUnit.MINUTES);
  }
}
