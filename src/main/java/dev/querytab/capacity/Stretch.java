package dev.querytab.capacity;

import com.google.common.collect.Range;
import dev.querytab.ledger.Period;
import dev.querytab.spend.DaySpend;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Coverage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The time that is replayed in one location.
 *
 * @param knownSeconds without the days whose jobs are not collected
 * @param cost of the other days, as paid now
 */
record Stretch(String location, Range<Instant> time, long knownSeconds, @Nullable BigDecimal cost) {
  static final long MONTH_SECONDS = Duration.ofDays(30).toSeconds();

  /** The period's days that have data, up to the newest job, and never under a day. */
  static Stretch of(Spend spend, String location) {
    Period period = spend.filter().period();
    List<DaySpend> known = spend.days().stream().filter(spend::hasJobData).toList();
    if (known.isEmpty()) {
      known = spend.days().stream().filter(day -> day.extent() != Coverage.Extent.MISSING).toList();
    }
    Instant start = period.day(known.get(0).day()).start();
    Instant lastMidnight = period.day(known.get(known.size() - 1).day()).end();
    Instant newest =
        spend
            .reading()
            .inventory()
            .newest()
            .truncatedTo(ChronoUnit.HOURS)
            .plus(Duration.ofHours(1));
    Instant end =
        known.size() > 1 && newest.isAfter(start) && newest.isBefore(lastMidnight)
            ? newest
            : lastMidnight;
    long seconds =
        known.stream()
            .map(day -> period.day(day.day()))
            .mapToLong(day -> Duration.between(day.start(), day.end()).toSeconds())
            .sum();
    return new Stretch(
        location,
        Range.closedOpen(start, end),
        seconds - Duration.between(end, lastMidnight).toSeconds(),
        known.stream()
            .map(day -> day.totals().cost())
            .filter(Objects::nonNull)
            .reduce(BigDecimal::add)
            .orElse(null));
  }

  BigDecimal monthly(BigDecimal amount) {
    return knownSeconds == MONTH_SECONDS
        ? amount
        : amount
            .multiply(BigDecimal.valueOf(MONTH_SECONDS))
            .divide(BigDecimal.valueOf(knownSeconds), MathContext.DECIMAL64);
  }

  double days() {
    return knownSeconds / 86_400.0;
  }
}
