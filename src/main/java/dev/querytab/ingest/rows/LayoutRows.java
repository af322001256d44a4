package dev.querytab.ingest.rows;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.input.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads COLUMNS: a row for each column as in the view, or for each table as columns.sql gives. */
public final class LayoutRows extends NamedRows<TableLayout> {
  /** BigQuery allows 10,000 columns. */
  private static final int MAX_POSITION = 20_000;

  private static final Set<String> INGESTION_COLUMNS =
      Set.of(TableLayout.INGESTION_TIME, "_partitiondate");

  private static final class Parts {
    final List<TableLayout.@Nullable Column> columns = new ArrayList<>();
    final Map<Long, String> clustering = new TreeMap<>();
    @Nullable String partitionColumn;
    TableLayout.PolicyTags policyTags = TableLayout.PolicyTags.UNKNOWN;
  }

  private final Map<String, TableLayout> whole = new HashMap<>();
  private final Map<String, Parts> inParts = new HashMap<>();
  private final Interner<TableLayout.Column> known = Interners.newStrongInterner();
  private boolean clusteringKnown;

  public LayoutRows(@Nullable String project) {
    super(project);
  }

  @Override
  public void accept(ExportRow row) {
    if (row.has(ExportColumn.COLUMN_NAMES)) {
      whole.put(table(row), layout(row));
    } else {
      addColumn(row, inParts.computeIfAbsent(table(row), name -> new Parts()));
    }
  }

  private TableLayout layout(ExportRow row) {
    List<String> names = texts(row, ExportColumn.COLUMN_NAMES);
    List<String> types = texts(row, ExportColumn.COLUMN_TYPES);
    if (types.size() != names.size()) {
      throw row.invalid(
          ExportColumn.COLUMN_TYPES,
          "has " + types.size() + " types for " + names.size() + " columns");
    }
    // A word such as "none" is NULL here, unless a column is called that.
    String partitionColumn =
        names.stream()
            .filter(name -> row.holds(ExportColumn.PARTITION_COLUMN, name))
            .findFirst()
            .orElse(row.text(ExportColumn.PARTITION_COLUMN));
    return new TableLayout(
        IntStream.range(0, names.size())
            .mapToObj(index -> column(names.get(index), types.get(index)))
            .toList(),
        partitionColumn == null ? null : partitionColumn(partitionColumn),
        texts(row, ExportColumn.CLUSTERING_COLUMNS).stream().map(LayoutRows::lowerCase).toList(),
        policyTags(row));
  }

  /** Reads a column's tags, or a table's tagged columns. Only an empty list means none. */
  private static TableLayout.PolicyTags policyTags(ExportRow row) {
    JsonNode list = row.nested(ExportColumn.POLICY_TAGS);
    if (list.isMissingNode()) {
      return TableLayout.PolicyTags.UNKNOWN;
    }
    return list.isArray() && list.isEmpty()
        ? TableLayout.PolicyTags.NONE
        : TableLayout.PolicyTags.SOME;
  }

  private static List<String> texts(ExportRow row, ExportColumn column) {
    if (!row.has(column)) {
      throw row.invalid(column, "is missing");
    }
    JsonNode list = row.nested(column);
    if (!list.isMissingNode()
        && (!list.isArray()
            || !list.valueStream()
                .allMatch(item -> item.isTextual() && !item.asText().isEmpty()))) {
      throw row.invalid(column, "is not a JSON list of names, as columns.sql gives");
    }
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private void addColumn(ExportRow row, Parts table) {
    String name = lowerCase(row.name(ExportColumn.COLUMN_NAME));
    row.required(ExportColumn.IS_PARTITIONING_COLUMN);
    if (row.isTrue(ExportColumn.IS_PARTITIONING_COLUMN) || INGESTION_COLUMNS.contains(name)) {
      table.partitionColumn = partitionColumn(name);
    }
    // JSON may leave NULL keys out, but then a column that few would select shows a SELECT *.
    clusteringKnown |=
        row.has(ExportColumn.CLUSTERING_ORDINAL_POSITION)
            || row.has(ExportColumn.IS_SYSTEM_DEFINED);
    Long rank = row.count(ExportColumn.CLUSTERING_ORDINAL_POSITION);
    if (rank != null) {
      table.clustering.put(rank, name);
    }
    table.policyTags = Comparators.max(table.policyTags, policyTags(row));
    Long position = row.count(ExportColumn.ORDINAL_POSITION);
    boolean pseudo = INGESTION_COLUMNS.contains(name) || row.isTrue(ExportColumn.IS_SYSTEM_DEFINED);
    if (position == null && pseudo) {
      return;
    }
    if (position == null || position < 1 || position > MAX_POSITION) {
      throw row.invalid(
          ExportColumn.ORDINAL_POSITION, "must give the column's place in its table, from 1");
    }
    while (table.columns.size() < position) {
      table.columns.add(null);
    }
    table.columns.set(position.intValue() - 1, column(name, row.required(ExportColumn.DATA_TYPE)));
  }

  @Override
  public Map<String, TableLayout> byName() {
    if (!inParts.isEmpty() && !clusteringKnown) {
      throw new InputException(
          "column clustering_ordinal_position is missing, so clustered tables would pass for unclustered");
    }
    Map<String, TableLayout> layouts = new HashMap<>(whole);
    inParts.forEach(
        (name, table) -> {
          int missing = table.columns.indexOf(null);
          if (missing >= 0) {
            throw new InputException(
                "table %s has no row with ordinal_position %s; export all of a table's columns in one file"
                    .formatted(name, missing + 1));
          }
          layouts.put(
              name,
              new TableLayout(
                  table.columns.stream().map(Objects::requireNonNull).toList(),
                  table.partitionColumn,
                  List.copyOf(table.clustering.values()),
                  table.policyTags));
        });
    return layouts;
  }

  private TableLayout.Column column(String name, String type) {
    return known.intern(new TableLayout.Column(lowerCase(name), type));
  }

  private static String partitionColumn(String name) {
    return INGESTION_COLUMNS.contains(lowerCase(name))
        ? TableLayout.INGESTION_TIME
        : lowerCase(name);
  }

  private static String lowerCase(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
