package dev.querytab.app.demo;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A dbt model whose parents are known, and the SQL that dbt would compile for it. */
record DbtModel(
    Company.Model spec,
    String team,
    String dataset,
    Table table,
    List<DbtModel> parents,
    @Nullable DbtModel added) {
  private static final int COLUMNS_OF_A_JOINED_TABLE = 4;
  private static final Map<String, String> LAYERS = Map.of("stg", "staging", "int", "intermediate");
  private static final Pattern PREFIX = Pattern.compile("^(stg_.*__|(int|fct|dim|agg)_)");

  private static final String CREATE =
      """
      create or replace table %s
          %s
          OPTIONS(%s)
          as (
      %s
          )""";
  private static final String MERGE =
      """
      merge into %1$s as DBT_INTERNAL_DEST
          using (
      %2$s
          ) as DBT_INTERNAL_SOURCE
          on %3$s
          when not matched then insert (%4$s) values (%4$s)""";
  private static final String EXPIRES =
      "expiration_timestamp=TIMESTAMP_ADD(CURRENT_TIMESTAMP(), INTERVAL 12 hour)";

  /** A source, as the parent of its staging model. */
  static DbtModel source(String dataset, Table table) {
    Company.Model spec =
        new Company.Model(
            table.name(), List.of(), List.of(), null, null, 0, false, false, null, null, null);
    return new DbtModel(spec, "core", dataset, table, List.of(), null);
  }

  /** Works out the model's columns and size from those of its parents. */
  static DbtModel of(
      Company.Model spec, String team, List<DbtModel> parents, @Nullable DbtModel added) {
    String layer = LAYERS.getOrDefault(spec.name().substring(0, 3), "marts");
    double share =
        spec.by().isEmpty()
            ? 0.8 + 0.15 * parents.size()
            : spec.by().contains("date") ? 0.02 : 0.07;
    Table table =
        new Table(
            spec.name(),
            parents.get(0).table.gib() * share,
            List.copyOf(columns(spec, parents).keySet()),
            spec.plain(),
            List.of(),
            0,
            0,
            spec.strategy() == null ? 1 : 0.02,
            0,
            0,
            0,
            0,
            null,
            spec.grew());
    return new DbtModel(spec, team, "acme-dwh." + layer, table, parents, added);
  }

  String name() {
    return spec.name();
  }

  String id() {
    return "model.acme." + name();
  }

  boolean isFactOrDimension() {
    return name().startsWith("fct_") || name().startsWith("dim_");
  }

  String tableName() {
    return dataset + "." + name();
  }

  /**
   * The statements of one run.
   *
   * @param datasets where each model is built, since CI and developers have datasets of their own
   */
  List<Step> steps(
      boolean edited, boolean incremental, Function<DbtModel, String> datasets, double share) {
    List<DbtModel> from = new ArrayList<>(parents);
    double gib = share * (spec.gib() > 0 ? spec.gib() : usualGib());
    if (edited) {
      from.add(requireNonNull(added));
      gib *= requireNonNull(spec.edit()).times();
    }
    String target = relation(datasets, "");
    String time = table.time();
    String partition =
        table.partition() == null
            ? ""
            : "partition by "
                + (time.endsWith("_at") ? "timestamp_trunc(" + time + ", day)" : time);
    String select = select(from, incremental && spec.strategy() != null, datasets);
    if (!incremental || spec.strategy() == null) {
      return List.of(Step.of(CREATE.formatted(target, partition, "", select), gib));
    }
    String columns = "`" + String.join("`, `", columns(spec, from).keySet()) + "`";
    if (spec.strategy().equals("merge")) {
      String match =
          "(DBT_INTERNAL_SOURCE.%1$s = DBT_INTERNAL_DEST.%1$s)\n    when matched then update set `%2$s` = DBT_INTERNAL_SOURCE.`%2$s`"
              .formatted(table.columns().get(0), time);
      return List.of(Step.of(MERGE.formatted(target, select, match, columns), gib));
    }
    String temporary = relation(datasets, "__dbt_tmp");
    String replace =
        "FALSE\n    when not matched by source and date(DBT_INTERNAL_DEST.%s) in unnest(dbt_partitions_for_replacement) then delete"
            .formatted(time);
    return List.of(
        Step.of("declare dbt_partitions_for_replacement array<date>", 0),
        Step.of(CREATE.formatted(temporary, partition, EXPIRES, select), gib * 0.9),
        Step.of(
            "set (dbt_partitions_for_replacement) = (select as struct array_agg(distinct date(%s) IGNORE NULLS) from %s)"
                .formatted(time, temporary),
            gib * 0.002),
        Step.of(
            MERGE.formatted(target, "select * from " + temporary, replace, columns), gib * 0.098),
        Step.of("drop table if exists " + temporary, 0));
  }

  /** An incremental run reads a few days of its first parent, and some columns of the others. */
  private double usualGib() {
    double first = parents.get(0).table.gib();
    double others = parents.stream().skip(1).mapToDouble(parent -> parent.table.gib()).sum();
    return spec.strategy() == null ? 0.6 * first + 0.3 * others : 0.04 * first + 0.15 * others;
  }

  String relation(Function<DbtModel, String> datasets, String suffix) {
    return "`" + (datasets.apply(this) + "." + name() + suffix).replace(".", "`.`") + "`";
  }

  private String select(
      List<DbtModel> from, boolean incremental, Function<DbtModel, String> datasets) {
    DbtModel first = from.get(0);
    StringJoiner imports = new StringJoiner(",\n\n", "with ", "\n\n");
    StringBuilder joins = new StringBuilder("from " + first.alias());
    for (DbtModel parent : from) {
      String recent =
          incremental && parent.equals(first)
              ? "\n    where date(%s) >= date_sub(current_date(), interval 3 day)"
                  .formatted(first.table.time())
              : "";
      imports.add(
          "%s as (\n    select * from %s%s\n)"
              .formatted(parent.alias(), parent.relation(datasets, ""), recent));
    }
    for (int index = 1; index < from.size(); index++) {
      DbtModel joined = from.get(index);
      List<DbtModel> earlier = from.subList(0, index);
      String key =
          joined.table.columnsOf("INT64").stream()
              .filter(
                  column ->
                      earlier.stream().anyMatch(other -> other.table.columns().contains(column)))
              .findFirst()
              .orElseThrow(
                  () -> new IllegalStateException(name() + " cannot join " + joined.name()));
      joins.append(
          "\nleft join %s on %s.%s = %s"
              .formatted(joined.alias(), joined.alias(), key, qualified(key, earlier)));
    }
    String groups =
        IntStream.rangeClosed(1, spec.by().size())
            .mapToObj(String::valueOf)
            .collect(Collectors.joining(", "));
    return imports
        + "select\n    "
        + String.join(",\n    ", columns(spec, from).values())
        + "\n"
        + joins
        + (groups.isEmpty() ? "" : "\ngroup by " + groups);
  }

  /** Each column, with its line in the select list. */
  private static Map<String, String> columns(Company.Model spec, List<DbtModel> from) {
    Map<String, String> columns = new LinkedHashMap<>();
    Table first = from.get(0).table;
    if (spec.by().isEmpty()) {
      for (DbtModel parent : from) {
        parent.table.columns().stream()
            .filter(
                column ->
                    !columns.containsKey(column) && (columns.isEmpty() || !column.endsWith("_at")))
            .limit(columns.isEmpty() ? Long.MAX_VALUE : COLUMNS_OF_A_JOINED_TABLE)
            .toList()
            .forEach(column -> columns.put(column, qualified(column, from)));
      }
      return columns;
    }
    String time = qualified(first.time(), from);
    for (String column : spec.by()) {
      if (column.equals("date")) {
        columns.put("report_date", "date(" + time + ") as report_date");
      } else {
        columns.put(column, qualified(column, from));
      }
    }
    if (!spec.by().contains("date")) {
      columns.put("last_" + first.time(), "max(" + time + ") as last_" + first.time());
    }
    first
        .columnsOf("NUMERIC")
        .forEach(
            column -> columns.put(column, "sum(" + qualified(column, from) + ") as " + column));
    String count = first.columns().get(0).replace("_id", "_count");
    columns.putIfAbsent(count, "count(*) as " + count);
    return columns;
  }

  private static String qualified(String column, List<DbtModel> from) {
    return from.stream()
            .filter(parent -> parent.table.columns().contains(column))
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("No parent has the column " + column))
            .alias()
        + "."
        + column;
  }

  private String alias() {
    return PREFIX.matcher(name()).replaceFirst("");
  }
}
