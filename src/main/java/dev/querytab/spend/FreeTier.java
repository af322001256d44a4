package dev.querytab.spend;

import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.price.Basis;
import dev.querytab.price.Pricing;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
import dev.querytab.usage.Tally;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.Map;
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
  public static @Nullable BigDecimal credit(Reading reading, Filter filter) {
    if (!filter.conditions().isEmpty()) {
      return null;
    }
    Period period = filter.period();
    LocalDate invoiceStart =
        LocalDate.ofInstant(period.start(), Period.INVOICE_ZONE).withDayOfMonth(1);
    // From a day earlier, which reaches the start of the invoice month from any zone.
    Selection months =
        reading.select(
            Filter.all(new Period(invoiceStart.minusDays(1), period.to(), period.zone())));
    Map<YearMonth, long[]> freeBytes = new HashMap<>();
    Tally credit = new Tally();
    months.forEachCoarseCell(
        quarter -> {
          long[] left =
              freeBytes.computeIfAbsent(
                  YearMonth.from(quarter.atZone(Period.INVOICE_ZONE)),
                  month -> new long[] {Pricing.TIB});
          return (profile, jobs, bytes, slotMs) -> {
            BillingClass billing = months.cube().billing(profile);
            if (billing.rate().basis() == Basis.BYTES
                || billing.rate().basis() == Basis.WHOLE_SCRIPT) {
              long free = Math.min(bytes, left[0]);
              left[0] -= free;
              credit.add(billing, 0, quarter.isBefore(period.start()) ? 0 : free, 0);
            }
          };
        });
    return credit.totals(reading.pricing()).pricedCost();
  }

  public static String sentence(BigDecimal credit, Formats formats) {
    return "Free tier, not deducted: up to "
        + formats.money(credit)
        + ", for the first TiB of each month in a billing account.";
  }
}
