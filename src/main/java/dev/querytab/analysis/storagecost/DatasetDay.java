package dev.querytab.analysis.storagecost;

import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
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
    StoredBytes bytes,
    StoredBytes copyBytes) {

  static DatasetDay read(ResultSet row) throws SQLException {
    String model = row.getString("billing_model");
    return new DatasetDay(
        LocalDate.parse(row.getString("day")),
        row.getString("project"),
        row.getString("location"),
        row.getString("dataset"),
        model == null ? null : BillingModel.valueOf(model),
        row.getLong("tables"),
        row.getLong("copies"),
        StorageAnalysis.bytes(row, ""),
        StorageAnalysis.bytes(row, "copy_"));
  }

  BillingModelCosts costs(Pricing pricing) {
    return tables == 0 && copies > 0
        ? BillingModelCosts.UNKNOWN
        : BillingModelCosts.of(pricing, location, bytes);
  }

  public String name() {
    return project == null ? dataset : project + "." + dataset;
  }
}
