package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.store.Sql;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** A table's logical size before a change and after it. */
record TableGrowth(long before, long after) {
  private static final double MIN_CHANGE = 0.05;

  /** Only the tables whose size is known on both days, and moved in this direction. */
  static Map<String, TableGrowth> of(
      ReadSession session,
      Collection<String> tables,
      LocalDate before,
      LocalDate after,
      int direction) {
    Map<String, TableGrowth> growth = new HashMap<>();
    if (!tables.isEmpty()) {
      session.forEachRow(
          Sql.filled(
              "analysis/explain/table-growth",
              Map.of(
                  "<before>",
                  "DATE '" + before + "'",
                  "<after>",
                  "DATE '" + after + "'",
                  "<short_names>",
                  Sql.in(
                      "table_name",
                      tables.stream()
                          .map(name -> Sql.literal(name.substring(name.lastIndexOf('.') + 1)))),
                  "<names>",
                  Sql.in("name", tables.stream().map(Sql::literal)))),
          row -> {
            if (!row.isNull(1)
                && !row.isNull(2)
                && direction * (double) (row.number(2) - row.number(1))
                    > MIN_CHANGE * (double) row.number(1)) {
              growth.put(
                  requireNonNull(row.text(0)), new TableGrowth(row.number(1), row.number(2)));
            }
          });
    }
    return growth;
  }
}
