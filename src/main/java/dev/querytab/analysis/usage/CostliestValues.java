package dev.querytab.analysis.usage;

import dev.querytab.analysis.usage.Usage.Row;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.PagedList;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ranks a dimension's values. Rough costs pick them, and only those picked are summed exactly. */
record CostliestValues(ReadSession session, UsageRows rows, Dimension dimension) {
  private static final Comparator<Row> COSTLIEST_FIRST =
      Comparator.comparing(
              (Row row) -> row.totals().cost(),
              Comparator.nullsFirst(Comparator.<BigDecimal>naturalOrder()))
          .thenComparingLong(row -> row.totals().jobs())
          .reversed()
          .thenComparing(Row::key, Comparator.nullsLast(Comparator.naturalOrder()));

  private static final int QUERY_NAME = 7;

  private boolean ofQueries() {
    return dimension.kind() == Kind.FINGERPRINT;
  }

  List<Row> first(int limit) {
    String value = session.sql().of(dimension) + " AS value";
    String source = dimension.splitsJobs() ? rows.tables() : rows.jobs();
    String costs =
        "SELECT "
            + value
            + ", sum(cost) AS cost, "
            + (dimension.splitsJobs() ? "0" : "count(*)")
            + " AS entries FROM "
            + source;
    String ranked =
        Sql.filled(
            "analysis/usage/ranked",
            Map.of(
                "<costs>",
                ofQueries()
                    ? "%s WHERE NOT one_off GROUP BY ALL UNION ALL SELECT fingerprint, cost, 1 FROM %s WHERE one_off"
                        .formatted(costs, source)
                    : costs + " GROUP BY ALL",
                "<limit>",
                String.valueOf(limit),
                "<chosen>",
                chosen(value, source),
                "<same_value>",
                // DuckDB skips rows by the first, and a table's id is never null.
                dimension.splitsJobs()
                    ? "chosen.value = ranked.value"
                    : "chosen.value IS NOT DISTINCT FROM ranked.value",
                "<sums>",
                JobSums.COLUMNS));
    String key = dimension.splitsJobs() ? "name" : "value";
    String names =
        dimension.splitsJobs()
            ? " LEFT JOIN " + ValueSql.namesTable(dimension) + " ON id = value"
            : "";
    String query =
        "SELECT position, %s AS key, CAST(kind AS BIGINT), jobs, bytes, slot_ms, charge FROM (%s)%s"
            .formatted(key, ranked, names);
    String named = ofQueries() ? ValueNames.withQueryNames(query, "key") : query;
    return ranking(
        session,
        dimension.kind() == Kind.TABLE,
        () -> PagedList.of(session.handle(), named, limit, this::read));
  }

  /**
   * Tables are numbered without gaps, so DuckDB can sum them in an array, in a third of the time.
   */
  static <T> T ranking(ReadSession session, boolean ofTables, Supplier<T> query) {
    Sql.execute(
        session.handle(),
        "a ranking",
        "SET SESSION perfect_ht_threshold = " + (ofTables ? 21 : 12));
    T result = query.get();
    Sql.execute(session.handle(), "a ranking", "RESET SESSION perfect_ht_threshold");
    return result;
  }

  /** A job counts once under a dataset, however many of its tables it read. */
  private String chosen(String value, String source) {
    return dimension.kind() == Kind.DATASET
        ? """
          SELECT %s, kind, any_value(jobs) AS jobs, sum(COLUMNS(['bytes', 'slot_ms', 'charge']))
          FROM %s WHERE dataset_id IN (SELECT value FROM ranked) GROUP BY entry, dataset_id, kind"""
            .formatted(value, source)
        : "SELECT %s, kind, jobs, bytes, slot_ms, charge FROM %s".formatted(value, source);
  }

  private List<Row> read(String sql) {
    Key<String> key = dimension.splitsJobs() ? Key.text("name") : session.key(dimension);
    Map<@Nullable String, CostAccumulator> sums = new LinkedHashMap<>();
    Map<String, @Nullable String> queryNames = new HashMap<>();
    session.forEachRow(
        sql,
        row -> {
          String value = key.read(row, 1);
          sums.computeIfAbsent(value, unused -> new CostAccumulator()).add(session.sums(row, 2));
          if (ofQueries() && value != null) {
            queryNames.put(value, row.text(QUERY_NAME));
          }
        });
    session.names().remember(queryNames);
    session.names().lookUp(dimension, sums.keySet());
    List<Row> page = new ArrayList<>();
    sums.forEach(
        (value, sum) ->
            page.add(
                new Row(
                    value, session.names().of(dimension, value), sum.totals(session.pricing()))));
    page.sort(COSTLIEST_FIRST);
    return page;
  }
}
