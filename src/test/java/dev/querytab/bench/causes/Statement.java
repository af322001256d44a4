package dev.querytab.bench.causes;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One SQL statement.
 *
 * @param reads each table's share of the bytes, the main table first
 * @param writes null for a SELECT
 */
record Statement(String select, Map<String, Double> reads, @Nullable String writes) {
  String type() {
    return writes == null ? "SELECT" : "CREATE_TABLE_AS_SELECT";
  }

  String sql() {
    return writes == null ? select : "CREATE OR REPLACE TABLE `" + writes + "` AS " + select;
  }

  Statement withColumn(String column) {
    return new Statement(select.replaceFirst("SELECT ", "SELECT " + column + ", "), reads, writes);
  }

  /** As CI runs a model. */
  Statement inSchema(String schema) {
    return writes == null
        ? this
        : new Statement(select, reads, writes.replaceFirst("\\.\\w+\\.", "." + schema + "."));
  }
}
