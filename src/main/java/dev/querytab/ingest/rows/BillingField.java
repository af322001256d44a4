package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A value that the billing export keeps in a record, and that a flat file has as a column. */
enum BillingField {
  SERVICE(ExportColumn.SERVICE_DESCRIPTION, ExportColumn.SERVICE, "description"),
  SKU(ExportColumn.SKU_DESCRIPTION, ExportColumn.SKU, "description"),
  MONTH(ExportColumn.INVOICE_MONTH, ExportColumn.INVOICE, "month"),
  PROJECT(ExportColumn.PROJECT_ID, ExportColumn.PROJECT_ID, "id"),
  LOCATION(ExportColumn.LOCATION_LOCATION, ExportColumn.LOCATION, "location"),
  AMOUNT(ExportColumn.USAGE_AMOUNT, ExportColumn.USAGE, "amount"),
  UNIT(ExportColumn.USAGE_UNIT, ExportColumn.USAGE, "unit"),
  RESOURCE_NAME(ExportColumn.RESOURCE_NAME, ExportColumn.RESOURCE, "name"),
  RESOURCE_GLOBAL_NAME(ExportColumn.RESOURCE_GLOBAL_NAME, ExportColumn.RESOURCE, "global_name");

  private final ExportColumn flat;
  private final ExportColumn record;
  private final String field;

  BillingField(ExportColumn flat, ExportColumn record, String field) {
    this.flat = flat;
    this.record = record;
    this.field = field;
  }

  <T> @Nullable T read(ExportRow row, Function<String, T> parser) {
    JsonNode nested = row.nested(record);
    return nested.isContainerNode()
        ? row.parsedField(record, nested, field, parser)
        : row.parsed(isFlat(row) ? flat : record, parser);
  }

  /** A record of which one field is read may be replaced by that field, keeping its name. */
  private boolean isFlat(ExportRow row) {
    return row.has(flat) || record == ExportColumn.USAGE || record == ExportColumn.RESOURCE;
  }

  @Nullable String text(ExportRow row) {
    return read(row, Function.identity());
  }

  <T> T required(ExportRow row, Function<String, T> parser) {
    T value = read(row, parser);
    if (value == null) {
      throw row.invalid(row.has(flat) ? flat : record, "has no " + field);
    }
    return value;
  }
}
