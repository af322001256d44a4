package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.querytab.model.input.InputException;
import java.util.List;

/** Converts a job that comes as nested records to a row of the JOBS view. */
abstract class NestedJob {
  final ExportRow row = new ExportRow();
  private final JsonNode records;

  NestedJob(JsonNode records) {
    this.records = records;
  }

  final void take(ExportColumn column, String path) {
    take(column, List.of(path));
  }

  /** Fills the column from the first of the dotted paths that has a value. */
  final void take(ExportColumn column, List<String> paths) {
    for (String path : paths) {
      JsonNode value = at(path);
      if (!value.isMissingNode() && !value.isNull()) {
        row.put(column, path, value);
        return;
      }
    }
  }

  /** Older jobs name their reservation only in the list of what they used. */
  final void assumeReservation(String usagePath) {
    JsonNode usage = nested(records, usagePath);
    if (!usage.isEmpty()) {
      assume(ExportColumn.RESERVATION_ID, usage.path(0).path("name"));
    }
  }

  /** Fills the column, unless it is filled already. */
  final void assume(ExportColumn column, JsonNode value) {
    if (!row.has(column)) {
      row.put(column, column.toString(), value);
    }
  }

  final JsonNode at(String path) {
    return at(records, path);
  }

  /** The value at a dotted path. A record on the way may be JSON text, as in a log sink. */
  static JsonNode at(JsonNode records, String path) {
    JsonNode node = records;
    for (String name : Splitter.on('.').split(path)) {
      node = ExportRow.field(unfolded(node, path), name);
    }
    return node;
  }

  /** The record or list at a dotted path, parsed if it is text. */
  static JsonNode nested(JsonNode records, String path) {
    return unfolded(at(records, path), path);
  }

  private static JsonNode unfolded(JsonNode value, String path) {
    try {
      return ExportRow.unfolded(value);
    } catch (InputException e) {
      throw new InputException("column " + path + ": " + e.getMessage(), e);
    }
  }
}
