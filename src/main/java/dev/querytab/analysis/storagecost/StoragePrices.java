package dev.querytab.analysis.storagecost;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a byte of each tier costs a month, roughly, so that SQL can rank and compare tables. Figures
 * to quote still come from {@link Pricing}.
 */
public record StoragePrices(List<Rates> locations) {
  /** Null where the location has no price. */
  record Rates(
      String location,
      @Nullable Double activeLogical,
      @Nullable Double longTermLogical,
      @Nullable Double activePhysical,
      @Nullable Double longTermPhysical) {}

  public static StoragePrices of(ReadSession session) {
    StoredBytes active = new StoredBytes(1L, 0L, 1L, 0L, 0L, 0L);
    StoredBytes longTerm = new StoredBytes(0L, 1L, 0L, 1L, 0L, 0L);
    Pricing pricing = session.pricing();
    return new StoragePrices(
        session
            .handle()
            .select("SELECT DISTINCT location FROM storage_snapshots ORDER BY location")
            .mapTo(String.class)
            .map(
                location ->
                    new Rates(
                        location,
                        rough(pricing.monthly(BillingModel.LOGICAL, location, active)),
                        rough(pricing.monthly(BillingModel.LOGICAL, location, longTerm)),
                        rough(pricing.monthly(BillingModel.PHYSICAL, location, active)),
                        rough(pricing.monthly(BillingModel.PHYSICAL, location, longTerm))))
            .list());
  }

  private static @Nullable Double rough(@Nullable BigDecimal amount) {
    return amount == null ? null : amount.doubleValue();
  }

  /** Gives the session the table and the macros of prices.sql. */
  public void stage(ReadSession session) {
    Sql.runScript(session.handle(), "analysis/storagecost/prices");
    StagingTable.fill(
        session.handle(),
        "storage_prices",
        "stage storage prices",
        locations,
        (row, rates) ->
            row.append(rates.location())
                .append(rates.activeLogical())
                .append(rates.longTermLogical())
                .append(rates.activePhysical())
                .append(rates.longTermPhysical()));
  }
}
