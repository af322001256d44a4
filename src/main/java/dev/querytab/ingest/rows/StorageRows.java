package dev.querytab.ingest.rows;

import com.google.common.base.CharMatcher;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.DatasetModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.facts.TableStorage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a row of TABLE_STORAGE or of SCHEMATA_OPTIONS. */
public final class StorageRows {
  private StorageRows() {}

  public static TableStorage table(ExportRow row) {
    return new TableStorage(
        row.lowerCase(ExportColumn.PROJECT_ID),
        row.location(),
        row.name(ExportColumn.TABLE_SCHEMA),
        row.name(ExportColumn.TABLE_NAME),
        row.upperCase(ExportColumn.TABLE_TYPE),
        row.time(ExportColumn.CREATION_TIME),
        row.isTrue(ExportColumn.DELETED),
        row.count(ExportColumn.TOTAL_ROWS),
        new StoredBytes(
            part(
                row,
                ExportColumn.ACTIVE_LOGICAL_BYTES,
                ExportColumn.TOTAL_LOGICAL_BYTES,
                ExportColumn.LONG_TERM_LOGICAL_BYTES),
            part(
                row,
                ExportColumn.LONG_TERM_LOGICAL_BYTES,
                ExportColumn.TOTAL_LOGICAL_BYTES,
                ExportColumn.ACTIVE_LOGICAL_BYTES),
            part(
                row,
                ExportColumn.ACTIVE_PHYSICAL_BYTES,
                ExportColumn.TOTAL_PHYSICAL_BYTES,
                ExportColumn.LONG_TERM_PHYSICAL_BYTES),
            part(
                row,
                ExportColumn.LONG_TERM_PHYSICAL_BYTES,
                ExportColumn.TOTAL_PHYSICAL_BYTES,
                ExportColumn.ACTIVE_PHYSICAL_BYTES),
            row.count(ExportColumn.TIME_TRAVEL_PHYSICAL_BYTES),
            row.count(ExportColumn.FAIL_SAFE_PHYSICAL_BYTES)));
  }

  /** A tier's bytes, or else what the other tier leaves of the total. */
  private static @Nullable Long part(
      ExportRow row, ExportColumn tier, ExportColumn total, ExportColumn otherTier) {
    Long bytes = row.count(tier);
    Long all = row.count(total);
    Long other = row.count(otherTier);
    if (bytes != null || all == null || other == null) {
      return bytes;
    }
    if (other > all) {
      throw row.invalid(otherTier, "is more than " + total);
    }
    return all - other;
  }

  /** Reads a storage_billing_model column, or that option's row. Empty if it is neither. */
  public static Optional<DatasetModel> model(ExportRow row) {
    boolean isOption = "storage_billing_model".equals(row.lowerCase(ExportColumn.OPTION_NAME));
    ExportColumn column = isOption ? ExportColumn.OPTION_VALUE : ExportColumn.STORAGE_BILLING_MODEL;
    String text = row.upperCase(column);
    if (text == null) {
      return Optional.empty();
    }
    // An option's value is SQL text, and so may be in quotes.
    BillingModel model =
        switch (CharMatcher.anyOf("\"'").trimFrom(text)) {
          case "LOGICAL" -> BillingModel.LOGICAL;
          case "PHYSICAL" -> BillingModel.PHYSICAL;
          default -> throw row.invalid(column, "\"" + text + "\" is neither LOGICAL nor PHYSICAL");
        };
    return Optional.of(
        new DatasetModel(
            row.lowerCase(ExportColumn.PROJECT_ID), row.name(ExportColumn.TABLE_SCHEMA), model));
  }
}
