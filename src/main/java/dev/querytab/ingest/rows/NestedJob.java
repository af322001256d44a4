package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.querytab.model.input.InputException;

/** Lays a job that comes as nested records out as a row of the JOBS view. */
abstract class NestedJob {
  final ExportRow row = new ExportRow();
  private final JsonNode records;

  NestedJob(JsonNode records) {
    this.records = records;
  }

  /** From the first of the dotted paths that has a value. */
  final void take(ExportColumn column, String... paths) {
    for (String path : paths) {
      JsonNode value = at(path);
      if (!value.isMissingNode() && !value.isNull()) {
        row.put(column, path, value);
        return;
      }
    }
  }

  /** Older jobs name their reservation only in the list of what they used. */
  final void takeReservation(String path, String usagePath) {
    take(ExportColumn.RESERVATION_ID, path);
    JsonNode usage = nested(records, usagePath);
    if (!usage.isEmpty()) {
      assume(ExportColumn.RESERVATION_ID, usage.path(0).path("name"));
    }
  }

  /** For a column that nothing was taken for. */
  final void assume(ExportColumn column, JsonNode value) {
    if (!row.has(column)) {
      row.put(column, column.toString(), value);
    }
  }

  final JsonNode at(String path) {
    return at(records, path);
  }

  /** A record on the way may be text, as the event in a log sink's table is. */
  static JsonNode at(JsonNode records, String path) {
    JsonNode node = records;
    for (String name : Splitter.on('.').split(path)) {
      node = ExportRow.field(unfolded(node, path), name);
    }
    return node;
  }

  /** A record or a list, which may itself be text. */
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
