package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.googlesql.lint.ColumnFilter;
import dev.querytab.googlesql.lint.TableScan;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How one query reads one table.
 *
 * @param fraction how much of the query's bytes is at least from this table, assuming that it reads
 *     its other tables whole
 */
record TableRead(RecurringWork work, List<TableScan> scans, double fraction) {
  static final Predicate<JobGroup> BILLED_BY_BYTES =
      RecurringWork.EXECUTED.and(RecurringWork.ON_DEMAND);

  /**
   * The reads by queries that name the table in SQL that parses. A costly reader whose SQL is
   * missing or does not parse is reported as unchecked.
   */
  static List<TableRead> of(RuleContext context, String table) {
    RuleInputs inputs = context.inputs();
    List<TableRead> readers = new ArrayList<>();
    for (RecurringWork work : inputs.readers(table)) {
      ParsedQuery query =
          work.roughMonthly() >= inputs.minimumAmount().doubleValue() && !work.refreshesView()
              ? context.parsed(work)
              : inputs.parsed(work);
      List<TableScan> scans = query == null ? List.of() : scansOf(query, work, table);
      if (!scans.isEmpty()) {
        double others =
            work.tablesRead().stream()
                .filter(other -> !other.equals(table))
                .map(inputs::size)
                .mapToDouble(size -> size == null ? Double.POSITIVE_INFINITY : size)
                .sum();
        double fraction = others == 0 ? 1 : Math.max(0, 1 - others / work.meanBytesPerRun());
        readers.add(new TableRead(work, scans, fraction));
      }
    }
    return readers;
  }

  BigDecimal monthly() {
    return work.monthly(BILLED_BY_BYTES).multiply(BigDecimal.valueOf(fraction));
  }

  static BigDecimal monthly(List<TableRead> readers) {
    return Amounts.sum(readers, reader -> reader.monthly());
  }

  /** The scans whose name, as the work's jobs resolved it, is this table. */
  static List<TableScan> scansOf(ParsedQuery query, RecurringWork work, String table) {
    return query.scans().stream().filter(scan -> table.equals(work.resolve(scan.table()))).toList();
  }

  /**
   * A query's scans of the table, matched by the end of its name since the query may have stopped;
   * empty if its SQL is missing or does not parse.
   */
  static List<TableScan> scansOf(@Nullable ParsedQuery query, String table) {
    return query == null || query.problem() != null
        ? List.of()
        : query.scans().stream()
            .filter(scan -> ("." + table).endsWith("." + scan.table()))
            .toList();
  }

  /** Whether any of the scans has a filter, or may have one that the parser cannot see. */
  static boolean mayFilter(List<TableScan> scans) {
    return scans.stream().anyMatch(scan -> !scan.filters().isEmpty() || !scan.certain());
  }

  /** Whether each scan has a pruning filter on the column, not an upper bound, passing the test. */
  static boolean allFilterOn(List<TableScan> scans, String column, Predicate<ColumnFilter> test) {
    Predicate<ColumnFilter> bounds =
        filter ->
            filter.column().replace("_partitiondate", TableLayout.INGESTION_TIME).equals(column)
                && filter.prunes()
                && filter.kind() != ColumnFilter.Kind.AT_MOST;
    return scans.stream().allMatch(scan -> scan.filters().stream().anyMatch(bounds.and(test)));
  }

  /** Whether the dates in the text bound how far back the scans read. */
  static boolean boundedByLiteral(List<TableScan> scans, String column) {
    return allFilterOn(scans, column, ColumnFilter::literal);
  }
}
