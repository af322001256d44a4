package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Some compared jobs of one tool and team, which read the same tables. See cells.sql. */
final class WorkCell {
  /** In the order of cells.sql's numbers. */
  enum Lot {
    RECURRING,
    ONE_OFF,
    /** Of accounts whose jobs lack, in one period, what tells their workloads apart. */
    UNEVEN
  }

  final Lot lot;

  /** Null for the many small workloads together. */
  final @Nullable String workload;

  final @Nullable String tool;
  final @Nullable String team;
  final List<String> tables;
  final DailyWork daily;
  final List<JobSums> earlier = new ArrayList<>();
  final List<JobSums> later = new ArrayList<>();

  /** Likewise, without CI and development. */
  final List<JobSums> earlierInProduction = new ArrayList<>();

  final List<JobSums> laterInProduction = new ArrayList<>();

  /** The exact change in cost. */
  BigDecimal delta = BigDecimal.ZERO;

  /** The part of it that no story has taken. */
  BigDecimal unexplained = BigDecimal.ZERO;

  WorkCell(
      Lot lot,
      @Nullable String workload,
      @Nullable String tool,
      @Nullable String team,
      List<String> tables,
      DailyWork daily) {
    this.lot = lot;
    this.workload = workload;
    this.tool = tool;
    this.team = team;
    this.tables = tables;
    this.daily = daily;
  }

  /** Whether it is of one model, DAG or query, whose runs are alike. */
  boolean isOneJob() {
    return workload != null && !WorkloadKey.parse(workload).kind().mixesQueries();
  }

  static double sum(
      Collection<WorkCell> cells,
      Function<WorkCell, List<JobSums>> period,
      ToDoubleFunction<JobSums> measure) {
    return cells.stream().map(period).flatMap(List::stream).mapToDouble(measure).sum();
  }

  static Totals totals(
      Collection<WorkCell> cells, Function<WorkCell, List<JobSums>> period, Pricing pricing) {
    CostAccumulator sum = new CostAccumulator();
    cells.forEach(cell -> period.apply(cell).forEach(sum::add));
    return sum.totals(pricing);
  }

  static DailyWork daily(Collection<WorkCell> cells, ComparedDays days) {
    DailyWork sum = new DailyWork(days);
    cells.forEach(cell -> sum.add(cell.daily));
    return sum;
  }

  /** Without the small workloads, which have no key. */
  static Map<String, List<WorkCell>> byWorkload(Collection<WorkCell> cells) {
    return cells.stream()
        .filter(cell -> cell.workload != null)
        .collect(
            Collectors.groupingBy(
                cell -> requireNonNull(cell.workload), TreeMap::new, Collectors.toList()));
  }
}
