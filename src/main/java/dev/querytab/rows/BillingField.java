package dev.querytab.rows;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value that the billing export keeps in a record, and that a flat file has as a column. */
enum BillingField {
  SERVICE(Column.SERVICE_DESCRIPTION, Column.SERVICE, "description"),
  SKU(Column.SKU_DESCRIPTION, Column.SKU, "description"),
  MONTH(Column.INVOICE_MONTH, Column.INVOICE, "month"),
  PROJECT(Column.PROJECT_ID, Column.PROJECT_ID, "id"),
  LOCATION(Column.LOCATION_LOCATION, Column.LOCATION, "location"),
  AMOUNT(Column.USAGE_AMOUNT, Column.USAGE, "amount"),
  UNIT(Column.USAGE_UNIT, Column.USAGE, "unit"),
  RESOURCE_NAME(Column.RESOURCE_NAME, Column.RESOURCE, "name"),
  RESOURCE_GLOBAL_NAME(Column.RESOURCE_GLOBAL_NAME, Column.RESOURCE, "global_name");

  private final Column flat;
  private final Column record;
  private final String field;

  BillingField(Column flat, Column record, String field) {
    this.flat = flat;
    this.record = record;
    this.field = field;
  }

  <T> @Nullable T read(Row row, Function<String, T> parser) {
    JsonNode nested = row.nested(record);
    return nested.isContainerNode()
        ? row.parsedField(record, nested, field, parser)
        : row.parsed(isFlat(row) ? flat : record, parser);
  }

  /**
   * A record with one field that we read may have been replaced by that field, under its own name.
   */
  private boolean isFlat(Row row) {
    return row.has(flat) || record == Column.USAGE || record == Column.RESOURCE;
  }

  @Nullable String text(Row row) {
    return read(row, Function.identity());
  }

  <T> T required(Row row, Function<String, T> parser) {
    T value = read(row, parser);
    if (value == null) {
      throw row.invalid(row.has(flat) ? flat : record, "has no " + field);
    }
    return value;
  }
}
