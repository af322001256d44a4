package dev.querytab.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jdbi.v3.core.Handle;

/**
 * The times whose derived usage no longer follows from the facts. A write of facts records them in
 * its own transaction, and they are made again before the next read.
 */
public record StaleUsage(Map<Cause, RangeSet<Instant>> times) {
  public enum Cause {
    /** Jobs or the capacity bill changed. What that does to the times around is not worked out. */
    FACTS,
    /** The cost of some jobs may have changed. */
    COST,
    /** Only why jobs missed the cache, or how their cost is shared among tables. It can wait. */
    DETAIL
  }

  private record Mark(Instant fromAt, Instant untilAt, Cause cause) {}

  public static StaleUsage none() {
    return new StaleUsage(Maps.toMap(List.of(Cause.values()), cause -> TreeRangeSet.create()));
  }

  public static StaleUsage read(Handle handle) {
    StaleUsage stale = none();
    handle
        .select("FROM stale_usage")
        .mapTo(Mark.class)
        .forEach(mark -> stale.of(mark.cause).add(Range.closedOpen(mark.fromAt, mark.untilAt)));
    return stale;
  }

  static void record(Handle transaction, ChangedHours changed) {
    UnreviewedWrites.record(transaction, changed);
    if (changed.all()) {
      // At once, since the rows may name someone who was just erased.
      Sql.execute(
          transaction, "a write", "DROP SCHEMA IF EXISTS derived CASCADE; DELETE FROM usage_basis");
      return;
    }
    StaleUsage stale = none();
    Instant last = Instant.MIN;
    for (long hour : new TreeSet<>(changed.epochHours())) {
      Instant start = Instant.EPOCH.plus(Duration.ofHours(hour));
      // Each range has a fixed cost, so those less than a day apart are made as one.
      Instant from = last.isAfter(start.minus(Duration.ofDays(1))) ? last : start;
      last = start.plus(Duration.ofHours(1));
      stale.of(Cause.FACTS).add(Range.closedOpen(from, last));
    }
    stale.insert(transaction);
  }

  /** The set itself, which may be changed. */
  public RangeSet<Instant> of(Cause cause) {
    return requireNonNull(times.get(cause));
  }

  public void replaceStored(Handle transaction) {
    transaction.execute("DELETE FROM stale_usage");
    insert(transaction);
  }

  private void insert(Handle transaction) {
    times.forEach(
        (cause, ranges) ->
            ranges
                .asRanges()
                .forEach(
                    range ->
                        transaction.execute(
                            "INSERT INTO stale_usage VALUES (?, ?, ?)",
                            range.lowerEndpoint(),
                            range.upperEndpoint(),
                            cause.name())));
  }
}
