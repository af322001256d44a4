package dev.querytab.rows;

import com.google.common.base.CharMatcher;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.DatasetModel;
import dev.querytab.ledger.StoredBytes;
import dev.querytab.ledger.TableStorage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a row of TABLE_STORAGE or of SCHEMATA_OPTIONS. */
public final class StorageRows {
  private StorageRows() {}

  public static TableStorage table(Row row) {
    return new TableStorage(
        row.lowerCase(Column.PROJECT_ID),
        row.location(),
        row.name(Column.TABLE_SCHEMA),
        row.name(Column.TABLE_NAME),
        row.upperCase(Column.TABLE_TYPE),
        row.time(Column.CREATION_TIME),
        Boolean.TRUE.equals(row.flag(Column.DELETED)),
        row.count(Column.TOTAL_ROWS),
        new StoredBytes(
            part(
                row,
                Column.ACTIVE_LOGICAL_BYTES,
                Column.TOTAL_LOGICAL_BYTES,
                Column.LONG_TERM_LOGICAL_BYTES),
            part(
                row,
                Column.LONG_TERM_LOGICAL_BYTES,
                Column.TOTAL_LOGICAL_BYTES,
                Column.ACTIVE_LOGICAL_BYTES),
            part(
                row,
                Column.ACTIVE_PHYSICAL_BYTES,
                Column.TOTAL_PHYSICAL_BYTES,
                Column.LONG_TERM_PHYSICAL_BYTES),
            part(
                row,
                Column.LONG_TERM_PHYSICAL_BYTES,
                Column.TOTAL_PHYSICAL_BYTES,
                Column.ACTIVE_PHYSICAL_BYTES),
            row.count(Column.TIME_TRAVEL_PHYSICAL_BYTES),
            row.count(Column.FAIL_SAFE_PHYSICAL_BYTES)));
  }

  /** A tier's bytes, or else what the other tier leaves of the total. */
  private static @Nullable Long part(Row row, Column tier, Column total, Column otherTier) {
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

  /**
   * From a storage_billing_model column, or from that option's row; empty if the row has neither.
   */
  public static Optional<DatasetModel> model(Row row) {
    boolean isOption = "storage_billing_model".equals(row.lowerCase(Column.OPTION_NAME));
    Column column = isOption ? Column.OPTION_VALUE : Column.STORAGE_BILLING_MODEL;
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
        new DatasetModel(row.lowerCase(Column.PROJECT_ID), row.name(Column.TABLE_SCHEMA), model));
  }
}
