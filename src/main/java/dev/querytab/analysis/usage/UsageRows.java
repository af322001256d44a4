package dev.querytab.analysis.usage;

import com.google.common.collect.RangeSet;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of the derived tables, as SQL. Under a condition on tables, a job counts for the share
 * of its tables that pass.
 *
 * @param source {@code derived.usage}, or a copy of all its rows that may pass
 * @param windows they begin and end on quarter-hours
 * @param onJobs conditions on {@code derived.usage}
 * @param onTables conditions on {@code derived.table_usage}
 * @param kinds the kinds of job that pass; null if all do
 * @param moneyPerCharge converts the column list_cost to the column cost
 */
record UsageRows(
    String source,
    RangeSet<Instant> windows,
    List<String> onJobs,
    List<String> onTables,
    @Nullable Set<Long> kinds,
    double moneyPerCharge) {

  UsageRows during(RangeSet<Instant> others) {
    return new UsageRows(source, others, onJobs, onTables, kinds, moneyPerCharge);
  }

  UsageRows where(String condition, boolean isOnTables) {
    return new UsageRows(
        source,
        windows,
        isOnTables ? onJobs : with(onJobs, condition),
        isOnTables ? with(onTables, condition) : onTables,
        kinds,
        moneyPerCharge);
  }

  UsageRows from(String copy) {
    return new UsageRows(copy, windows, onJobs, onTables, kinds, moneyPerCharge);
  }

  UsageRows ofKinds(@Nullable Set<Long> others) {
    return new UsageRows(source, windows, onJobs, onTables, others, moneyPerCharge);
  }

  boolean hasKind(long kind) {
    return kinds == null || kinds.contains(kind);
  }

  String time() {
    return Quarters.within(windows);
  }

  /** A relation with the columns of {@code derived.usage} and a rough cost, for finished jobs. */
  String jobs() {
    String passing =
        onTables.isEmpty()
            ? "FROM " + source + " WHERE done AND " + timeAndKinds()
            : """
              SELECT usage.* EXCLUDE (bytes, slot_ms, charge, list_cost), shares.* EXCLUDE (entry)
              FROM %s AS usage JOIN (
                SELECT entry, CAST(sum(COLUMNS(['bytes', 'slot_ms', 'charge'])) AS BIGINT), sum(list_cost) AS list_cost
                FROM derived.table_usage WHERE %s AND %s GROUP BY entry
              ) AS shares USING (entry)
              WHERE done AND %s"""
                .formatted(source, timeAndKinds(), allOf(onTables), time());
    return "(FROM (SELECT *, %s FROM (%s)) WHERE %s)".formatted(cost(), passing, allOf(onJobs));
  }

  /** Likewise with those of {@code derived.table_usage}. */
  String tables() {
    String ofJobs =
        onJobs.isEmpty()
            ? "true"
            : "entry IN (SELECT entry FROM (SELECT *, %s FROM %s) WHERE %s AND %s)"
                .formatted(cost(), source, time(), allOf(onJobs));
    return "(SELECT *, %s FROM derived.table_usage WHERE done AND %s AND %s AND %s)"
        .formatted(cost(), timeAndKinds(), allOf(onTables), ofJobs);
  }

  /** Whether a row of {@code derived.usage} passes, with any of its tables, finished or not. */
  String passes() {
    return timeAndKinds()
        + " AND "
        + allOf(onJobs)
        + (onTables.isEmpty()
            ? ""
            : " AND entry IN (SELECT entry FROM derived.table_usage WHERE %s AND %s)"
                .formatted(time(), allOf(onTables)));
  }

  private String cost() {
    return "list_cost * " + Sql.literal(moneyPerCharge) + " AS cost";
  }

  private String timeAndKinds() {
    return kinds == null ? time() : time() + " AND " + Sql.in("kind", kinds.stream().sorted());
  }

  private static String allOf(List<String> conditions) {
    return conditions.isEmpty() ? "true" : "(" + String.join(") AND (", conditions) + ")";
  }

  private static List<String> with(List<String> conditions, String another) {
    return Stream.concat(conditions.stream(), Stream.of(another)).toList();
  }
}
