package dev.querytab.analysis.usage;

import dev.querytab.model.filter.Dimension;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The columns that a {@link JobGroup} is read from. A group is identified by a hash of its columns
 * and then read from any one of its jobs, so a column outside the hash would have an arbitrary
 * job's value. To rule that out, the hash and the select list are both generated from the same
 * keys.
 */
enum GroupColumn {
  BILLING_CLASS("billing_class"),
  PRICE_EPOCH("price_epoch(billed_at)"),
  SHARE("coalesce(share, 0)"),
  PROJECT("project"),
  LOCATION_ASSUMED("location_assumed"),
  USER("user_email"),
  LABELS(
      "list_filter(map_entries(labels), lambda label: NOT list_contains(getvariable('omitted_labels'), label.key))",
      "CAST(to_json(map_from_entries(<key>)) AS VARCHAR)"),
  /** Only for the hash, which need not tell a null list from an empty one. */
  LABELS_UNKNOWN("labels IS NULL"),
  TABLES_READ("tables_read", "CAST(to_json(<key>) AS VARCHAR)"),
  TABLES_UNKNOWN("tables_read IS NULL"),
  DESTINATION("destination"),
  FINGERPRINT("fingerprint"),
  QUERY_NAME("fingerprint", "query_shapes.name"),
  CACHE_CULPRIT("fingerprint", "query_shapes.cache_culprit"),
  TOOL("tool"),
  CACHE_MISS("cache_miss");

  private final String key;
  private final String selected;

  GroupColumn(String key) {
    this(key, "<key>");
  }

  /** The selected expression must depend on the key alone. */
  GroupColumn(String key, String selected) {
    this.key = key;
    this.selected = selected.replace("<key>", key);
  }

  /** For cells.sql. */
  static Map<String, String> hashed() {
    return columns(Arrays.stream(values()).map(column -> column.key).distinct());
  }

  /** For groups.sql: these columns in order, then those of {@link JobGroup#READ_BY_SQL}. */
  static Map<String, String> selected() {
    return columns(Arrays.stream(values()).map(column -> column.selected));
  }

  /** Counted from 0 in the select list. */
  @SuppressWarnings("EnumOrdinal") // The select list is generated in this order.
  int position() {
    return ordinal();
  }

  static int positionOf(Dimension.Kind kind) {
    return values().length + JobGroup.READ_BY_SQL.indexOf(kind);
  }

  private static Map<String, String> columns(Stream<String> own) {
    Stream<String> dimensions =
        JobGroup.READ_BY_SQL.stream().map(kind -> "CAST(" + kind.sql() + " AS VARCHAR)");
    return Map.of("<columns>", Stream.concat(own, dimensions).collect(Collectors.joining(", ")));
  }
}
