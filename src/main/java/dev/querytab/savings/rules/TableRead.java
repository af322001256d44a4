package dev.querytab.savings.rules;

import dev.querytab.analysis.recurring.RecurringWork;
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
 * @param share the least part of its bytes that is this table's, the others being read whole
 */
record TableRead(RecurringWork work, List<TableScan> scans, double share) {
  static final Predicate<JobGroup> BILLED_BY_BYTES =
      RecurringWork.EXECUTED.and(RecurringWork.ON_DEMAND);

  /**
   * Those that name the table in SQL that parses. The others are noted if they cost enough to
   * matter.
   */
  static List<TableRead> of(RuleContext context, String table) {
    RuleInputs inputs = context.inputs();
    List<TableRead> readers = new ArrayList<>();
    for (RecurringWork work : inputs.readers(table)) {
      ParsedQuery text =
          work.roughMonthly() >= inputs.floor().doubleValue()
                  && work.groups().noneMatch(JobGroup::isViewRefresh)
              ? context.parsed(work)
              : inputs.parsed(work);
      List<TableScan> scans =
          text == null
              ? List.of()
              : text.scans().stream()
                  .filter(scan -> table.equals(work.resolve(scan.table())))
                  .toList();
      if (!scans.isEmpty()) {
        double others =
            work.tablesRead().stream()
                .filter(other -> !other.equals(table))
                .map(inputs::size)
                .mapToDouble(size -> size == null ? Double.POSITIVE_INFINITY : size)
                .sum();
        readers.add(
            new TableRead(
                work, scans, others == 0 ? 1 : Math.max(0, 1 - others / work.bytesPerRun())));
      }
    }
    return readers;
  }

  BigDecimal monthly() {
    return work.monthly(BILLED_BY_BYTES).multiply(BigDecimal.valueOf(share));
  }

  static BigDecimal monthly(List<TableRead> readers) {
    return readers.stream()
        .map(reader -> reader.monthly())
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** By the end of its name, for a query that may have stopped; empty if the text does not tell. */
  static List<TableScan> scansOf(@Nullable ParsedQuery text, String table) {
    return text == null || text.problem() != null
        ? List.of()
        : text.scans().stream().filter(scan -> ("." + table).endsWith("." + scan.table())).toList();
  }

  /** Whether every one of the scans has such a filter on the column. */
  static boolean filter(List<TableScan> scans, String column, Predicate<ColumnFilter> test) {
    return scans.stream()
        .allMatch(
            scan ->
                scan.filters().stream()
                    .anyMatch(
                        filter ->
                            filter
                                    .column()
                                    .replace("_partitiondate", TableLayout.INGESTION_TIME)
                                    .equals(column)
                                && filter.prunes()
                                && filter.kind() != ColumnFilter.Kind.AT_MOST
                                && test.test(filter)));
  }

  /** Whether the dates in the text bound how far back the scans read. */
  static boolean reachBackBy(List<TableScan> scans, String column) {
    return filter(scans, column, ColumnFilter::literal);
  }
}
