package dev.querytab.analysis.storagecost;

import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import java.time.LocalDate;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * A dataset in one snapshot.
 *
 * @param bytes of its tables and materialized views; logical bytes leave out dropped tables
 * @param copyBytes of its clones and snapshots at full size, which is the most they can be billed
 * @param model as last seen on or before that day
 */
public record DatasetDay(
    LocalDate day,
    @Nullable String project,
    String location,
    String dataset,
    @Nullable BillingModel model,
    long tables,
    long copies,
    @Nested StoredBytes bytes,
    @Nested("copy") StoredBytes copyBytes) {
  BillingModelCosts costs(Pricing pricing) {
    return tables == 0 && copies > 0
        ? BillingModelCosts.UNKNOWN
        : BillingModelCosts.of(pricing, location, bytes);
  }

  public String name() {
    return project == null ? dataset : project + "." + dataset;
  }
}
