package dev.querytab.analysis.storagecost;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * What a byte of each tier costs a month, roughly, so that SQL can rank and compare tables. Figures
 * to quote still come from {@link Pricing}.
 */
public final class StoragePrices {
  private static final StoredBytes ACTIVE = new StoredBytes(1L, 0L, 1L, 0L, 0L, 0L);
  private static final StoredBytes LONG_TERM = new StoredBytes(0L, 1L, 0L, 1L, 0L, 0L);

  private StoragePrices() {}

  /** Gives the session the table and the macro of prices.sql. */
  public static void stage(ReadSession session) {
    Pricing pricing = session.pricing();
    Sql.runScript(session.handle(), "analysis/storagecost/prices");
    StagingTable.fill(
        session.handle(),
        "storage_prices",
        "stage storage prices",
        session
            .handle()
            .select("SELECT DISTINCT location FROM storage_records")
            .mapTo(String.class)
            .list(),
        (row, location) ->
            row.append(location)
                .append(rough(pricing.monthly(BillingModel.LOGICAL, location, ACTIVE)))
                .append(rough(pricing.monthly(BillingModel.LOGICAL, location, LONG_TERM)))
                .append(rough(pricing.monthly(BillingModel.PHYSICAL, location, ACTIVE)))
                .append(rough(pricing.monthly(BillingModel.PHYSICAL, location, LONG_TERM))));
  }

  private static @Nullable Double rough(@Nullable BigDecimal amount) {
    return amount == null ? null : amount.doubleValue();
  }
}
