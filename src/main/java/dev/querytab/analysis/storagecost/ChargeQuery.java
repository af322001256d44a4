package dev.querytab.analysis.storagecost;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.storagecost.StorageCharge.Source;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** Has DuckDB sum what is billed on some days, and prices the sums. */
record ChargeQuery(LocalDate from, LocalDate to, DatasetFilter filter, Detail detail) {
  /** What is kept apart, besides locations. */
  enum Detail {
    DAYS,
    PROJECTS_AND_DAYS,
    /** Days are summed for as long as prices stay the same. */
    DATASETS
  }

  /** A tier that is not billed is zero. Usage is in MiB-seconds. */
  private record Sum(
      LocalDate day,
      @Nullable String project,
      String location,
      String dataset,
      Source source,
      long datasets,
      @Nested StoredBytes billed) {}

  private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);
  private static final BigDecimal GIB = BigDecimal.valueOf(Pricing.GIB);
  private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);

  List<StorageCharge> run(ReadSession session) {
    Pricing pricing = session.pricing();
    StringBuilder pricedFrom = new StringBuilder("greatest(CAST(:from AS DATE)");
    for (LocalDate change : pricing.prices().changes()) {
      pricedFrom.append(", if(day >= DATE '%1$s', DATE '%1$s', NULL)".formatted(change));
    }
    Sql.run(
        session.handle(),
        "analysis/storagecost/choose-records",
        Map.of("<from>", "DATE '" + from + "'", "<to>", "DATE '" + to + "'"));
    return filter
        .query(
            session.handle(),
            "analysis/storagecost/charges",
            Map.of(
                "<day>", detail == Detail.DATASETS ? pricedFrom + ")" : "day",
                "<project>", detail == Detail.DAYS ? "CAST(NULL AS VARCHAR)" : "project",
                "<dataset>", detail == Detail.DATASETS ? "dataset" : "''"))
        .bind("from", from)
        .mapTo(Sum.class)
        .map(sum -> price(sum, pricing.on(sum.day())))
        .list();
  }

  private static StorageCharge price(Sum sum, Pricing pricing) {
    StoredBytes billed = sum.billed();
    BigDecimal gib = null;
    BigDecimal monthly = null;
    if (sum.source() != Source.NONE && billed.logical() != null && billed.physical() != null) {
      long all = requireNonNull(billed.logical()) + requireNonNull(billed.physical());
      gib = scaled(BigDecimal.valueOf(all).divide(GIB, MathContext.DECIMAL128), sum.source());
      BillingModelCosts costs = BillingModelCosts.of(pricing, sum.location(), billed);
      if (costs.logical() != null && costs.physical() != null) {
        monthly = scaled(costs.logical().add(costs.physical()), sum.source());
      }
    }
    return new StorageCharge(
        sum.day(),
        sum.project(),
        sum.location(),
        sum.dataset(),
        sum.source(),
        sum.datasets(),
        gib,
        monthly);
  }

  /** MiB-seconds are priced as if they were bytes and then scaled, so that no size is rounded. */
  private static BigDecimal scaled(BigDecimal amount, Source source) {
    return source == Source.SNAPSHOT
        ? amount
        : amount.multiply(MIB).divide(SECONDS_A_DAY, MathContext.DECIMAL128);
  }
}
