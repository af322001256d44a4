package dev.querytab.spend;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.price.Basis;
import dev.querytab.price.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Google's free TiB of queries each month. It belongs to a billing account, so it is never shared
 * out.
 */
public final class FreeTier {
  private record Use(Instant at, String location, BigInteger bytes) {}

  private FreeTier() {}

  /**
   * The most that the free tier takes off the period's total, if these are all the projects of one
   * billing account. Null under a filter, where it has no meaning.
   */
  public static @Nullable BigDecimal credit(Reading reading, Filter filter) {
    if (!filter.conditions().isEmpty()) {
      return null;
    }
    Period period = filter.period();
    // Two days' margin reaches the start of the invoice month from any zone.
    Period months =
        new Period(
            period.from().minusDays(2).withDayOfMonth(1).minusDays(2), period.to(), period.zone());
    Map<YearMonth, Long> freeBytes = new HashMap<>();
    BigDecimal credit = BigDecimal.ZERO;
    for (Use use : uses(reading, months)) {
      YearMonth month = YearMonth.from(use.at().atZone(Period.INVOICE_ZONE));
      long left = freeBytes.getOrDefault(month, Pricing.TIB);
      long free = use.bytes().min(BigInteger.valueOf(left)).longValue();
      freeBytes.put(month, left - free);
      if (free > 0 && !use.at().isBefore(period.start())) {
        credit = credit.add(requireNonNull(reading.pricing().onDemand(use.location(), free)));
      }
    }
    return credit;
  }

  public static String sentence(BigDecimal credit, Formats formats) {
    return "Free tier, not deducted: up to "
        + formats.money(credit)
        + ", for the first TiB of each month in a billing account.";
  }

  private static List<Use> uses(Reading reading, Period period) {
    List<Integer> onDemand =
        reading.rates().entrySet().stream()
            .filter(
                entry ->
                    entry.getValue().basis() == Basis.BYTES
                        || entry.getValue().basis() == Basis.WHOLE_SCRIPT)
            .map(Map.Entry::getKey)
            .toList();
    return reading
        .query("spend/on-demand-bytes", Filter.all(period), Dimension.Kind.DAY.dimension())
        .bind("classes", onDemand.toString())
        .map(
            (row, context) ->
                new Use(
                    Sql.instant(row.getLong("key")),
                    row.getString("location"),
                    requireNonNull(Sql.bigNumber(row, "bytes"))))
        .list();
  }
}
