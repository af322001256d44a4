package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/** The estate's tables, each known by its number. */
final class EstateTables {
  static final List<String> WORDS =
      List.of(
          "basket",
          "visitor",
          "payment",
          "click",
          "price",
          "income",
          "discount",
          "market",
          "partner",
          "article",
          "state",
          "opened",
          "shipped",
          "language",
          "browser",
          "promotion",
          "receipt",
          "return",
          "tier",
          "merchant");

  private EstateTables() {}

  /** Digits would let a name pass for a date shard or a run's suffix, which fingerprints ignore. */
  static String spelt(long number) {
    StringBuilder letters = new StringBuilder();
    Long.toString(number, 26)
        .chars()
        .forEach(digit -> letters.append((char) ('a' + Character.digit(digit, 26))));
    return letters.toString();
  }

  static String project(int number) {
    return "firm-" + (100 + number % Estate.PROJECTS);
  }

  private static String dataset(int table) {
    return WORDS.get(table / Estate.PROJECTS % WORDS.size()) + "_data";
  }

  private static String name(int table) {
    return WORDS.get(table % 13) + "_" + WORDS.get(19 - table % 11) + "_t" + spelt(table);
  }

  static String path(int table) {
    return project(table) + "." + dataset(table) + "." + name(table);
  }

  static ObjectNode reference(int table) {
    return reference(project(table), dataset(table), name(table));
  }

  static ObjectNode reference(String project, String dataset, String name) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("project_id", project)
        .put("dataset_id", dataset)
        .put("table_id", name);
  }

  /** A row of export-storage.sql. A table holds up to 64 GiB of active bytes, and grows daily. */
  static ObjectNode size(int table, Instant at) {
    SplittableRandom random = new SplittableRandom(table);
    long active =
        (long) (Math.pow(random.nextDouble(), 2) * (64L << 30)) + at.getEpochSecond() / 64;
    long longTerm = active * random.nextInt(5);
    return row(table, at)
        .put("project_id", project(table))
        .put("location", "region-us")
        .put("table_type", "BASE TABLE")
        .put("creation_time_micros", Sql.micros(at.minusSeconds(random.nextLong(1 << 24, 1 << 27))))
        .put("deleted", false)
        .put("total_rows", active / 250)
        .put("active_logical_bytes", active)
        .put("long_term_logical_bytes", longTerm)
        .put("active_physical_bytes", active / 5)
        .put("long_term_physical_bytes", longTerm / 5)
        .put("time_travel_physical_bytes", active / 50)
        .put("fail_safe_physical_bytes", 0)
        .put("storage_billing_model", "LOGICAL")
        .put("max_time_travel_hours", "168");
  }

  /** A row of columns.sql. Every second table is partitioned. */
  static ObjectNode layout(int table, Instant at) {
    ObjectNode row = row(table, at).put("table_catalog", project(table));
    ArrayNode names = row.putArray("column_names").add("id").add("logged_at");
    ArrayNode types = row.putArray("column_types").add("INT64").add("TIMESTAMP");
    for (String word : WORDS) {
      names.add(word + "_" + WORDS.get(table % WORDS.size()));
      types.add("STRING");
    }
    row.putArray("clustering_columns");
    row.putArray("tagged_columns");
    return row.put("partition_column", table % 2 == 0 ? "logged_at" : null);
  }

  private static ObjectNode row(int table, Instant at) {
    return JsonNodeFactory.instance
        .objectNode()
        .put("table_schema", dataset(table))
        .put("table_name", name(table))
        .put("exported_at", Sql.micros(at));
  }
}
