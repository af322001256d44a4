package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobKind;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Reads a comparison's jobs as cells. */
record WorkCells(PeriodComparison comparison, ComparedDays days, ReadSession session) {
  /** Any other has under a quarter of a percent of the cost. */
  private static final int MAX_WORKLOADS = 400;

  private static final List<WorkCell.Lot> LOTS = List.of(WorkCell.Lot.values());
  private static final int MAX_CELLS = 1200;

  List<WorkCell> read() {
    Usage usage = days.usage();
    Sql.run(
        session.handle(),
        "analysis/explain/cells",
        ImmutableMap.<String, String>builder()
            .put("<compared>", comparison.compared().sql())
            .put("<usage>", usage.sql())
            .put("<uneven>", uneven())
            .put("<one_off>", Sql.literal(WorkloadKey.ONE_OFF_PREFIX))
            .put("<executed>", session.sql().isKind(kind -> isExecuted(kind.billing())))
            .put("<tool>", session.sql().of(Kind.TOOL.dimension()))
            .put("<team>", session.sql().of(Kind.TEAM.dimension()))
            .put("<day>", usage.key(days::indexOf).sql())
            .put("<max_workloads>", String.valueOf(MAX_WORKLOADS))
            .put("<max_cells>", String.valueOf(MAX_CELLS))
            .buildOrThrow());
    List<WorkCell> cells = readCells();
    readSums(cells);
    List<DailyWork.Figure> figures = List.of(DailyWork.Figure.values());
    session.forEachRow(
        Sql.filled(
            "analysis/explain/daily-work",
            Map.of("<first_later>", String.valueOf(days.firstLater()))),
        row -> {
          DailyWork daily = cells.get((int) row.number(0)).daily;
          for (int index = 0; index < figures.size(); index++) {
            daily.get(figures.get(index))[(int) row.number(1)] = row.real(2 + index);
          }
        });
    return cells;
  }

  /** Whether the jobs did their work, at a known cost. */
  static boolean isExecuted(BillingClass billing) {
    return !billing.cacheHit() && !billing.unpriced() && !billing.failed();
  }

  private String inEitherPeriod() {
    return Sql.in(
        "day",
        IntStream.range(0, days.size())
            .filter(day -> days.isEarlier(day) || days.isLater(day))
            .boxed());
  }

  private List<WorkCell> readCells() {
    ListMultimap<Long, String> tables = ArrayListMultimap.create();
    session.forEachRow(
        "SELECT DISTINCT cell, name FROM cause_cells JOIN derived.table_usage USING (entry) JOIN derived.read_tables ON id = table_id ORDER BY name",
        row -> tables.put(row.number(0), requireNonNull(row.text(1))));
    List<WorkCell> cells = new ArrayList<>();
    session.forEachRow(
        "SELECT DISTINCT cell, CAST(lot AS BIGINT), workload, own_tool, own_team FROM cause_cells ORDER BY cell",
        row ->
            cells.add(
                new WorkCell(
                    LOTS.get((int) row.number(1)),
                    row.text(2),
                    row.text(3),
                    row.text(4),
                    tables.get(row.number(0)).stream()
                        .filter(table -> !table.contains("(temporary)"))
                        .toList(),
                    new DailyWork(days))));
    return cells;
  }

  private void readSums(List<WorkCell> cells) {
    session.forEachRow(
        "SELECT cell, day >= %s, in_production, CAST(kind AS BIGINT), %s FROM cause_jobs WHERE %s GROUP BY ALL ORDER BY ALL"
            .formatted(days.firstLater(), JobSums.COLUMNS, inEitherPeriod()),
        row -> {
          WorkCell cell = cells.get((int) row.number(0));
          JobSums sums = session.sums(row, 3);
          (row.flag(1) ? cell.later : cell.earlier).add(sums);
          if (row.flag(2)) {
            (row.flag(1) ? cell.laterInProduction : cell.earlierInProduction).add(sums);
          }
        });
    for (WorkCell cell : cells) {
      cell.delta =
          WorkCell.totals(List.of(cell), each -> each.later, session.pricing())
              .pricedCost()
              .subtract(
                  WorkCell.totals(List.of(cell), each -> each.earlier, session.pricing())
                      .pricedCost());
      cell.unexplained = cell.delta;
    }
  }

  /**
   * Without this, a model whose comment was not exported would seem to stop, and its table to
   * start.
   */
  private String uneven() {
    Usage compared = comparison.compared();
    Predicate<JobKind> withoutText =
        kind -> kind.lacks(Kind.WORKLOAD) && kind.lacks(Kind.FINGERPRINT);
    Predicate<JobKind> withoutMarks = kind -> kind.lacks(Kind.LABEL) || kind.lacks(Kind.USER);
    if (compared.count(withoutText.or(withoutMarks)) == 0) {
      return "false";
    }
    String account =
        comparison.unevenlyKnown(Kind.USER)
            ? "''"
            : "coalesce(" + session.sql().of(Kind.USER.dimension()) + ", '')";
    Sql.execute(
        session.handle(),
        "explaining a change",
        "CREATE OR REPLACE TEMP TABLE uneven_accounts AS "
            + Sql.filled(
                "analysis/explain/uneven-accounts",
                Map.of(
                    "<account>",
                    account,
                    "<is_later>",
                    comparison.isLater().sql(),
                    "<compared>",
                    compared.sql(),
                    "<without_text>",
                    session.sql().isKind(withoutText),
                    "<without_marks>",
                    session.sql().isKind(withoutMarks))));
    return account + " IN (FROM uneven_accounts)";
  }
}
