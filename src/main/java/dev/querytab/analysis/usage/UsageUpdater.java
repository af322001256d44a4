package dev.querytab.analysis.usage;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.hash.Hashing;
import dev.querytab.config.Settings;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.store.DuckDb;
import dev.querytab.store.Sql;
import dev.querytab.store.StaleUsage;
import dev.querytab.store.StaleUsage.Cause;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Brings the derived tables up to date with the facts, a slice of time in each transaction. */
final class UsageUpdater {
  private static final long MAX_JOBS_AT_ONCE = 125_000;

  /** Of DuckDB's memory, which leaves room for the readers. */
  private static final long BYTES_PER_JOB = 4096;

  private static final Range<Instant> ALL_TIME =
      Range.closedOpen(
          Instant.parse("0001-01-01T00:00:00Z"), Instant.parse("9999-01-01T00:00:00Z"));

  /**
   * The derived tables, as one transaction sees them.
   *
   * @param basis null if there are none
   * @param generation changes with their rows
   */
  record State(@Nullable String basis, @Nullable String generation, boolean anyStale) {}

  private record HourCount(Instant hour, long jobs) {}

  private final Settings settings;
  private final Clock clock;
  private final String basis;

  UsageUpdater(Settings settings, Clock clock) {
    this.settings = settings;
    this.clock = clock;
    BillingTerms terms = settings.pricing().terms();
    this.basis =
        Hashing.farmHashFingerprint64()
            .hashUnencodedChars(
                List.of(
                        UsageSlice.format(settings),
                        settings.pricing().prices().amounts(),
                        terms.assumedEdition(),
                        terms.spreadIdle(),
                        settings.zone())
                    .toString())
            .toString();
  }

  /**
   * Stands for all that the derived tables depend on besides the facts. Teams are no part of it.
   */
  String basis() {
    return basis;
  }

  static State state(Handle handle, boolean withDetail) {
    List<State> state = new ArrayList<>();
    // The tables hold hashes, which another version of DuckDB may compute differently.
    Sql.forEachRow(
        handle,
        """
        SELECT max(split_part(basis, ' ', 1)) FILTER (ends_with(basis, version())), max(CAST(generation AS VARCHAR)),
          EXISTS (FROM stale_usage WHERE %s OR cause != 'DETAIL')
        FROM usage_basis"""
            .formatted(withDetail),
        row -> state.add(new State(row.text(0), row.text(1), row.flag(2))));
    return state.get(0);
  }

  boolean isCurrent(State state) {
    return basis.equals(state.basis) && !state.anyStale;
  }

  /** Makes the newest stale slice again, and returns how many jobs are left in stale times. */
  OptionalLong step(Handle transaction, boolean withDetail) {
    StoreSummary summary = StoreSummary.read(transaction, settings.pricing(), clock);
    StaleUsage stale;
    if (basis.equals(state(transaction, withDetail).basis)) {
      stale = StaleUsage.read(transaction);
      spread(transaction, stale, summary.hasCapacityBill());
    } else {
      UsageSlice.createTables(transaction);
      stale = StaleUsage.none();
      stale.of(Cause.COST).add(ALL_TIME);
    }
    RangeSet<Instant> due = TreeRangeSet.create(stale.of(Cause.COST));
    if (withDetail) {
      due.addAll(stale.of(Cause.DETAIL));
    }
    long left = 0;
    if (!due.isEmpty()) {
      Range<Instant> time = due.asDescendingSetOfRanges().iterator().next();
      Instant start = time.lowerEndpoint();
      long room = Math.min(MAX_JOBS_AT_ONCE, DuckDb.memoryLimit(transaction) / BYTES_PER_JOB);
      for (HourCount hour : jobsByHour(transaction, due)) {
        if (hour.hour.isBefore(start)) {
          left += hour.jobs;
        } else {
          room -= hour.jobs;
          start = room <= 0 ? hour.hour : start;
        }
      }
      Range<Instant> slice = Range.closedOpen(start, time.upperEndpoint());
      new UsageSlice(transaction, summary, settings, slice).make();
      due.remove(slice);
      stale.times().values().forEach(times -> times.remove(slice));
      // A slice can change the workloads of any other time, so the graph waits for the last.
      if (stale.of(Cause.COST).isEmpty()) {
        TableGraph.refresh(transaction, settings.zone());
      }
    }
    stale.replaceStored(transaction);
    transaction.execute("DELETE FROM usage_basis");
    transaction.execute("INSERT INTO usage_basis VALUES (? || ' ' || version(), uuid())", basis);
    return due.isEmpty() ? OptionalLong.empty() : OptionalLong.of(left);
  }

  /** Newest first. */
  private static List<HourCount> jobsByHour(Handle handle, RangeSet<Instant> times) {
    return handle
        .select(
            "SELECT date_trunc('hour', billed_at) AS hour, count(*) AS jobs FROM jobs WHERE billed_at >= ? AND billed_at < ? GROUP BY ALL ORDER BY hour DESC",
            times.span().lowerEndpoint(),
            times.span().upperEndpoint())
        .mapTo(HourCount.class)
        .filter(count -> times.contains(count.hour))
        .list();
  }

  /**
   * A change to some jobs can change why those that ran beside or after them missed the cache, and
   * the shares of the capacity bill around it.
   */
  private void spread(Handle handle, StaleUsage stale, boolean anyBill) {
    for (Range<Instant> time : stale.of(Cause.FACTS).asRanges()) {
      Instant end = time.upperEndpoint();
      // Jobs share an hour's bill with all that ran in it, and a day's if idle slots are spread.
      Instant lastSharing =
          anyBill ? end.plus(CapacityBill.LONGEST_RUN).plus(Duration.ofDays(2)) : end;
      Instant start = firstStart(handle, time.lowerEndpoint(), lastSharing);
      if (anyBill && settings.pricing().terms().spreadIdle()) {
        start = start.atZone(settings.zone()).truncatedTo(ChronoUnit.DAYS).toInstant();
      }
      stale.of(Cause.COST).add(Range.closedOpen(start.truncatedTo(ChronoUnit.HOURS), lastSharing));
      stale.of(Cause.COST).addAll(scriptsAround(handle, time));
      // A sum leaves the cache misses of its whole day unchecked.
      Instant day = time.lowerEndpoint().truncatedTo(ChronoUnit.DAYS);
      boolean anySums = Sql.exists(handle, "FROM summed_hours WHERE hour >= " + Sql.literal(day));
      stale
          .of(Cause.DETAIL)
          .add(Range.closedOpen(anySums ? day : end, end.plus(UsageSlice.CACHE_HISTORY)));
    }
    stale.of(Cause.FACTS).clear();
  }

  /**
   * The hours of the scripts that ran in a time, whose statements' workloads depend on each other.
   */
  private static List<Range<Instant>> scriptsAround(Handle handle, Range<Instant> time) {
    List<Range<Instant>> hours = new ArrayList<>();
    Sql.forEachRow(
        handle,
        Sql.filled(
            "analysis/usage/script-hours",
            Map.of(
                "<start>",
                Sql.literal(time.lowerEndpoint()),
                "<end>",
                Sql.literal(time.upperEndpoint()))),
        row -> hours.add(Range.closedOpen(Sql.instant(row.number(0)), Sql.instant(row.number(1)))));
    return hours;
  }

  /**
   * When the first of the jobs that ended in a time began, as far back as that can matter. The rows
   * that they replace count too, since those may have run earlier.
   */
  private static Instant firstStart(Handle handle, Instant from, Instant until) {
    Instant began =
        handle
            .select(
                "SELECT least((SELECT min(%s) FROM jobs WHERE done AND billed_at >= ? AND billed_at < ?), (SELECT min(first_hour) FROM derived.usage WHERE done AND %s))"
                    .formatted(
                        UsageSlice.FIRST_HOUR, Quarters.within(Range.closedOpen(from, until))),
                from,
                until)
            .mapTo(Long.class)
            .findOne()
            .map(hour -> Instant.EPOCH.plus(Duration.ofHours(hour)))
            .orElse(from);
    return Comparators.max(Comparators.min(began, from), from.minus(CapacityBill.LONGEST_RUN));
  }
}
