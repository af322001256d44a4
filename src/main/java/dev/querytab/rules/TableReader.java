package dev.querytab.rules;

import dev.querytab.catalog.TableLayout;
import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.QueryText;
import dev.querytab.evidence.Work;
import dev.querytab.lint.ColumnFilter;
import dev.querytab.lint.Scan;
import dev.querytab.usage.Profile;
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
record TableReader(Work work, List<Scan> scans, double share) {
  static final Predicate<Profile> BILLED_BY_BYTES = Work.EXECUTED.and(Work.ON_DEMAND);

  /**
   * Those that name the table in SQL that parses. The others are noted if they cost enough to
   * matter.
   */
  static List<TableReader> of(Inquiry inquiry, String table) {
    Evidence evidence = inquiry.evidence();
    List<TableReader> readers = new ArrayList<>();
    for (Work work : evidence.readers(table)) {
      QueryText text =
          work.roughMonthly() >= evidence.floor().doubleValue()
                  && work.profiles().noneMatch(Profile::isViewRefresh)
              ? inquiry.parsed(work)
              : evidence.parsed(work);
      List<Scan> scans =
          text == null
              ? List.of()
              : text.scans().stream()
                  .filter(scan -> table.equals(work.resolve(scan.table())))
                  .toList();
      if (!scans.isEmpty()) {
        double others =
            work.tablesRead().stream()
                .filter(other -> !other.equals(table))
                .map(evidence::size)
                .mapToDouble(size -> size == null ? Double.POSITIVE_INFINITY : size)
                .sum();
        readers.add(
            new TableReader(
                work, scans, others == 0 ? 1 : Math.max(0, 1 - others / work.bytesPerRun())));
      }
    }
    return readers;
  }

  BigDecimal monthly() {
    return work.monthly(BILLED_BY_BYTES).multiply(BigDecimal.valueOf(share));
  }

  static BigDecimal monthly(List<TableReader> readers) {
    return readers.stream()
        .map(reader -> reader.monthly())
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  /** By the end of its name, for a query that may have stopped; empty if the text does not tell. */
  static List<Scan> scansOf(@Nullable QueryText text, String table) {
    return text == null || text.problem() != null
        ? List.of()
        : text.scans().stream().filter(scan -> ("." + table).endsWith("." + scan.table())).toList();
  }

  /** Whether every one of the scans has such a filter on the column. */
  static boolean filter(List<Scan> scans, String column, Predicate<ColumnFilter> test) {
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
  static boolean reachBackBy(List<Scan> scans, String column) {
    return filter(scans, column, ColumnFilter::literal);
  }
}
