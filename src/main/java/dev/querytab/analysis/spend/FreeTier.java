package dev.querytab.analysis.spend;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.PricingBasis;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/**
 * Google's free TiB of queries each month. It belongs to a billing account, so it is never shared
 * out.
 */
public final class FreeTier {
  private FreeTier() {}

  /**
   * The most that the free tier takes off the period's total, if these are all the projects of one
   * billing account. Null under a filter, where it has no meaning.
   */
  public static @Nullable BigDecimal credit(ReadSession session, Filter filter) {
    if (!filter.conditions().isEmpty()) {
      return null;
    }
    Period period = filter.period();
    LocalDate invoiceStart =
        LocalDate.ofInstant(period.start(), Period.INVOICE_ZONE).withDayOfMonth(1);
    // From a day earlier, which reaches the start of the invoice month from any zone.
    Usage months =
        session.select(
            Filter.all(new Period(invoiceStart.minusDays(1), period.to(), period.zone())));
    Instant start = period.start();
    CostAccumulator credit = new CostAccumulator();
    for (YearMonth month = YearMonth.from(invoiceStart);
        month.atDay(1).atStartOfDay(Period.INVOICE_ZONE).toInstant().isBefore(period.end());
        month = month.plusMonths(1)) {
      long[] left = {Pricing.TIB};
      session
          .selectLike(
              months,
              Filter.all(new Period(month.atDay(1), month.atEndOfMonth(), Period.INVOICE_ZONE)))
          .within(ImmutableRangeSet.of(Range.lessThan(period.end())))
          .forEachCoarseQuarterHour(
              quarter ->
                  sums -> {
                    PricingBasis basis = sums.billing().rate().basis();
                    if (left[0] > 0
                        && (basis == PricingBasis.BYTES || basis == PricingBasis.WHOLE_SCRIPT)) {
                      long free = Math.min(sums.bytes(), left[0]);
                      left[0] -= free;
                      credit.add(sums.billing(), 0, quarter.isBefore(start) ? 0 : free, 0, 0);
                    }
                  });
    }
    return credit.totals(session.pricing()).pricedCost();
  }

  public static String sentence(BigDecimal credit, Formats formats) {
    return "Free tier, not deducted: up to "
        + formats.money(credit)
        + ", for the first TiB of each month in a billing account.";
  }
}
