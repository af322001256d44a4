package dev.querytab.analysis.jobs;

import com.google.common.collect.Range;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.RateTable;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Query;

/** Rates by billing class, by which SQL can rank jobs roughly. An unpriced class has NaN. */
record RankingRates(List<Double> perByte, List<Double> perSlotMs) {
  /** Today's list prices. */
  static RankingRates listed(StoreSummary stored) {
    return new RankingRates(
        classes(stored).stream()
            .map(billing -> billing.unpriced() ? Double.NaN : billing.roughPerByte())
            .toList(),
        classes(stored).stream().map(BillingClass::roughPerSlotMs).toList());
  }

  /**
   * The highest, or else the lowest, that any job of the period paid: at the prices of its day, or
   * as its share of a capacity bill.
   */
  static RankingRates bound(
      StoreSummary stored, CapacityBill bill, Period period, boolean highest) {
    DoubleBinaryOperator extreme = highest ? Math::max : Math::min;
    RateTable rateTable = stored.rateTable();
    List<Instant> priceDates =
        Stream.concat(
                Stream.of(period.start()), rateTable.changes().stream().filter(period.range()))
            .toList();
    Map<String, Range<Double>> shares = bill.ratesOfJobsEnding(period.range());
    List<Double> perByte = new ArrayList<>();
    List<Double> perSlotMs = new ArrayList<>();
    for (BillingClass billing : classes(stored)) {
      List<BillingClass> priced =
          priceDates.stream()
              .map(at -> rateTable.of(billing.facts(), at, RateTable.Share.NONE))
              .toList();
      String reservation = billing.facts().reservation();
      DoubleStream billed =
          Stream.ofNullable(
                  reservation == null ? null : shares.get(reservation.toLowerCase(Locale.ROOT)))
              .flatMap(rates -> Stream.of(rates.lowerEndpoint(), rates.upperEndpoint()))
              .mapToDouble(rate -> rate * billing.roughPerCharge());
      perByte.add(
          billing.unpriced()
              ? Double.NaN
              : priced.stream()
                  .mapToDouble(BillingClass::roughPerByte)
                  .reduce(extreme)
                  .orElseThrow());
      perSlotMs.add(
          DoubleStream.concat(priced.stream().mapToDouble(BillingClass::roughPerSlotMs), billed)
              .reduce(extreme)
              .orElseThrow());
    }
    return new RankingRates(perByte, perSlotMs);
  }

  private static Collection<BillingClass> classes(StoreSummary stored) {
    return new TreeMap<>(stored.billingClasses()).values();
  }

  Query bindTo(Query query) {
    return query
        .bind("perByte", perByte.toString().replace("NaN", "NULL"))
        .bind("perSlotMs", perSlotMs.toString());
  }

  /** Lets through every job that costs this much at these rates. */
  TopJobsPrefilter prefilter(double cost) {
    return TopJobsPrefilter.ofCost(cost, highest(perByte), highest(perSlotMs));
  }

  private static double highest(List<Double> rates) {
    return rates.stream().filter(rate -> !rate.isNaN()).max(Double::compare).orElse(0.0);
  }
}
