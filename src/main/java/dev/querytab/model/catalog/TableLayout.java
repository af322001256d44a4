package dev.querytab.model.catalog;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, and how it is partitioned and clustered. Column names are in lower case.
 *
 * @param partitionColumn {@link #INGESTION_TIME} for a table partitioned by when its rows arrived
 * @param clustering the leading column first
 */
public record TableLayout(
    List<Column> columns,
    @Nullable String partitionColumn,
    List<String> clustering,
    PolicyTags policyTags) {
  public static final String INGESTION_TIME = "_partitiontime";

  /** A top-level column, with its type as BigQuery writes it, such as TIMESTAMP. */
  public record Column(String name, String type) {}

  /** Whether any column has a policy tag. A tag can hide a column's values, or have them masked. */
  public enum PolicyTags {
    UNKNOWN,
    NONE,
    SOME
  }

  public TableLayout(
      List<Column> columns, @Nullable String partitionColumn, List<String> clustering) {
    this(columns, partitionColumn, clustering, PolicyTags.UNKNOWN);
  }

  public @Nullable String typeOf(String column) {
    return columns.stream()
        .filter(other -> other.name().equals(column))
        .map(Column::type)
        .findFirst()
        .orElse(null);
  }

  public boolean isPartitionedByInteger() {
    return partitionColumn != null && "INT64".equals(typeOf(partitionColumn));
  }

  public boolean holdsTime(String column) {
    return column.equals(INGESTION_TIME)
        || Set.of("DATE", "DATETIME", "TIMESTAMP").contains(String.valueOf(typeOf(column)));
  }
}
