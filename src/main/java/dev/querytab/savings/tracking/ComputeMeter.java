package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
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
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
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

  /** The work among which the successors of these keys are looked for. */
  private record Search(Set<String> keys, SuccessorQueries queries, boolean whole) {}

  private final ReadSession session;
  private final Period period;
  private final TimeBuckets days;
  private final WorkHistories histories;
  private final Map<Set<Condition>, List<DayCoverage>> coverageByPlaces = new HashMap<>();
  private @Nullable Search search;

  /** The keys are those of all the work that will be asked about. */
  ComputeMeter(ReadSession session, Period period, Set<String> keys) {
    this.session = session;
    this.period = period;
    this.days = TimeBuckets.days(period);
    this.histories = new WorkHistories(session, period, keys);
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
        : search == null || search.whole
            ? outcome
            : outcome.withNote("Only the costliest new queries were searched for a replacement.");
  }

  SuccessorQueries.Successors successorsOf(List<AllocatedSpend> spends) {
    List<SuccessorQueries.FixedWork> fixedWork = new ArrayList<>();
    for (AllocatedSpend spend : spends) {
      NavigableSet<LocalDate> knownDays = ownCosts(spend.keys()).byDay().navigableKeySet();
      histories(spend.keys())
          .forEach(history -> fixedWork.add(fixedWork(spend, history, knownDays)));
    }
    Set<String> keys =
        spends.stream().flatMap(spend -> spend.keys().stream()).collect(Collectors.toSet());
    if (search == null || !search.keys.containsAll(keys)) {
      LocalDate firstEnd =
          fixedWork.stream()
              .map(SuccessorQueries.FixedWork::earliestSuccessor)
              .reduce(period.to(), Comparators::min);
      WorkHistories.Surroundings around = histories.around(keys, firstEnd);
      search =
          new Search(
              keys,
              new SuccessorQueries(new WorkRelations(session, around.histories())),
              around.whole());
    }
    return search.queries.of(fixedWork);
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

  List<String> workloadsOf(Fix fix) {
    return histories(fix.watched().keys())
        .map(history -> history.sample().workload())
        .distinct()
        .toList();
  }

  Stream<WorkHistory> histories(Set<String> keys) {
    return histories.of(keys);
  }

  private @Nullable LocalDate dayPricingModelChanged(AllocatedSpend spend) {
    Set<String> all = spend.keysAndSuccessors();
    List<CostAccumulator> reserved = sumByDay(all, BillingClass::reserved);
    List<CostAccumulator> onDemand = sumByDay(all, billing -> billing.rate().perByte() > 0);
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
    List<CostAccumulator> own = sumByDay(keys, billing -> true);
    List<CostAccumulator> all =
        successors.isEmpty() ? own : sumByDay(Sets.union(keys, successors), billing -> true);
    List<WorkHistory> work = histories(keys).toList();
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    if (work.isEmpty()) {
      return new DailyCosts(byDay);
    }
    Set<Condition> places =
        work.stream().flatMap(history -> history.places().stream()).collect(Collectors.toSet());
    List<DayCoverage> coverageByDay = coverageByPlaces.computeIfAbsent(places, this::readCoverage);
    boolean knownByText =
        work.stream()
            .flatMap(history -> history.sums().stream())
            .noneMatch(day -> day.sums().kind().lacks(Dimension.Kind.FINGERPRINT));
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

  private List<CostAccumulator> sumByDay(Set<String> keys, Predicate<BillingClass> which) {
    List<CostAccumulator> sumsByDay =
        Stream.generate(CostAccumulator::new).limit(days.size()).toList();
    histories(keys)
        .flatMap(history -> history.sums().stream())
        .filter(run -> which.test(run.sums().billing()))
        .forEach(
            run ->
                sumsByDay
                    .get((int) ChronoUnit.DAYS.between(period.from(), run.day()))
                    .add(run.sums()));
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
