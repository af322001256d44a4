package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures fixes to jobs: the daily cost of the fixed work, plus that of its successors. */
final class ComputeMeter implements SpendMeter {
  /**
   * How well one day's jobs are known, in some projects and locations.
   *
   * @param complete whether every job is stored, and the bill of any reservation
   * @param onlyOwnJobs collected without the right to see other accounts' jobs
   * @param withoutText most of the day's cost is from queries that came without their text
   */
  private record DayCoverage(boolean complete, boolean onlyOwnJobs, boolean withoutText) {}

  private final ReadSession session;
  private final Period period;
  private final TimeBuckets days;
  private final Map<String, WorkHistory> histories = new LinkedHashMap<>();
  private final Map<Set<Condition>, List<DayCoverage>> coverageByPlaces = new HashMap<>();
  private final Supplier<SuccessorQueries> successorQueries;

  ComputeMeter(ReadSession session, Period period) {
    this.session = session;
    this.period = period;
    this.days = TimeBuckets.days(period);
    session
        .select(Filter.all(period))
        .groups()
        .forEachQuarterHour(
            (start, sums) ->
                histories
                    .computeIfAbsent(RecurringWork.keyOf(sums.group()), WorkHistory::new)
                    .addRun(start, period.dayOf(start), sums));
    this.successorQueries =
        Suppliers.memoize(
            () -> new SuccessorQueries(new WorkRelations(session, histories.values())));
  }

  @Override
  public @Nullable LocalDate changeDay(Set<String> keys, LocalDate earliest, LocalDate latest) {
    return ownCosts(keys).firstDayOfFall(earliest, latest);
  }

  /** Measuring ends when the work enters or leaves a reservation, which itself alters its cost. */
  @Override
  public FixOutcome measure(AllocatedSpend spend) {
    DailyCosts costs = costs(spend.keys(), spend.successors(), spend.window().start());
    LocalDate moved = dayPricingModelChanged(spend);
    FixOutcome outcome =
        new WeeklyComparison(
                costs, moved == null ? spend.window() : spend.window().withNextChange(moved))
            .againstSameWeekdays();
    return moved != null && outcome.measured() == null
        ? FixOutcome.unknown(
            "What it saves is unknown: the work moved between on demand and a reservation at about the same time.")
        : outcome;
  }

  SuccessorQueries.Successors successorsOf(List<AllocatedSpend> spends) {
    List<SuccessorQueries.FixedWork> fixedWork = new ArrayList<>();
    for (AllocatedSpend spend : spends) {
      NavigableSet<LocalDate> knownDays = ownCosts(spend.keys()).byDay().navigableKeySet();
      histories(spend.keys())
          .forEach(history -> fixedWork.add(fixedWork(spend, history, knownDays)));
    }
    return successorQueries.get().of(fixedWork);
  }

  /** Work can outlive its fix, as on a slower schedule, and be replaced only later. */
  private SuccessorQueries.FixedWork fixedWork(
      AllocatedSpend spend, WorkHistory history, NavigableSet<LocalDate> knownDays) {
    LocalDate start = spend.window().start();
    boolean declined = history.declinesOn(start, period.to());
    boolean stoppedLater =
        !declined && knownDays.higher(history.lastDay().plusDays(history.usualGapDays())) != null;
    LocalDate endedOn = stoppedLater ? history.lastDay().plusDays(1) : start;
    LocalDate handover = requireNonNullElse(knownDays.ceiling(endedOn), endedOn);
    return new SuccessorQueries.FixedWork(
        spend.fix(),
        history,
        handover,
        declined || stoppedLater,
        handover.plusDays(history.usualGapDays()));
  }

  Stream<WorkHistory> histories(Set<String> keys) {
    return keys.stream().sorted().map(histories::get).filter(Objects::nonNull);
  }

  private @Nullable LocalDate dayPricingModelChanged(AllocatedSpend spend) {
    Set<String> all = spend.keysAndSuccessors();
    List<CostAccumulator> reserved = sumByDay(all, RecurringWork.RESERVED);
    List<CostAccumulator> onDemand = sumByDay(all, RecurringWork.ON_DEMAND);
    // Reserved jobs minus on-demand jobs, so the sign says how most of the work was paid for.
    long reservedBefore = 0;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      long reservedExcess = reserved.get(index).jobs() - onDemand.get(index).jobs();
      if (spend.window().isBaselineDay(day)) {
        reservedBefore += reservedExcess;
      } else if (spend.window().isMeasuredDay(day)
          && Long.signum(reservedExcess) * Long.signum(reservedBefore) < 0) {
        return day;
      }
    }
    return null;
  }

  /** Leaves out days when the work may have run unseen or unpriced: they would pass for savings. */
  private DailyCosts costs(Set<String> keys, Set<String> successors, LocalDate succeededOn) {
    List<CostAccumulator> own = sumByDay(keys, RecurringWork.ALL);
    List<CostAccumulator> all =
        successors.isEmpty() ? own : sumByDay(Sets.union(keys, successors), RecurringWork.ALL);
    List<JobGroup> groups = groups(keys).toList();
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    if (groups.isEmpty()) {
      return new DailyCosts(byDay);
    }
    Set<Condition> places =
        groups.stream()
            .flatMap(group -> Last30Days.projectAndLocation(group).stream())
            .collect(Collectors.toSet());
    List<DayCoverage> coverageByDay = coverageByPlaces.computeIfAbsent(places, this::readCoverage);
    boolean knownByText =
        groups.stream().noneMatch(group -> group.lacks(Dimension.Kind.FINGERPRINT));
    boolean isCollectorsOwn = false;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      DayCoverage coverage = coverageByDay.get(index);
      Totals totals = (day.isBefore(succeededOn) ? own : all).get(index).totals(session.pricing());
      isCollectorsOwn |= coverage.onlyOwnJobs() && totals.jobs() > 0;
      boolean hidden =
          totals.jobs() == 0
              && ((coverage.onlyOwnJobs() && !isCollectorsOwn)
                  || (coverage.withoutText() && knownByText));
      if (coverage.complete() && !hidden && totals.unpricedJobs() == 0) {
        byDay.put(day, totals.pricedCost());
      }
    }
    return new DailyCosts(byDay);
  }

  private DailyCosts ownCosts(Set<String> keys) {
    return costs(keys, Set.of(), LocalDate.MAX);
  }

  private Stream<JobGroup> groups(Set<String> keys) {
    return histories(keys).flatMap(history -> history.groups().stream());
  }

  private List<CostAccumulator> sumByDay(Set<String> keys, Predicate<JobGroup> which) {
    List<CostAccumulator> sumsByDay =
        Stream.generate(CostAccumulator::new).limit(days.size()).toList();
    histories(keys)
        .flatMap(history -> history.sumsByDay().entries().stream())
        .filter(run -> which.test(run.getValue().group()))
        .forEach(
            run ->
                sumsByDay
                    .get((int) ChronoUnit.DAYS.between(period.from(), run.getKey()))
                    .add(run.getValue().sums()));
    return sumsByDay;
  }

  private List<DayCoverage> readCoverage(Set<Condition> places) {
    Spend spend = new Spend(session, new Filter(period, List.copyOf(places)));
    // The cost of jobs with text minus that of jobs without.
    double[] withText = new double[days.size()];
    spend
        .usage()
        .forEachBucket(
            days::indexOf,
            (day, sums) ->
                withText[day] +=
                    (sums.kind().lacks(Dimension.Kind.FINGERPRINT) ? -1 : 1) * sums.roughCost());
    return spend.days().stream()
        .map(
            day ->
                new DayCoverage(
                    !spend.coverage().sparse() && day.extent() == Coverage.Extent.COMPLETE,
                    spend.coverage().onlyOwnJobs(period.day(day.day())),
                    withText[days.indexOf(period.day(day.day()).start())] < 0))
        .toList();
  }
}
