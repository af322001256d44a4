package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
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
import dev.querytab.savings.rules.SavingsRule;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures fixes to jobs, by the daily cost of their {@link MeasuredWork}. */
final class ComputeMeter implements SpendMeter {
  private static final Dimension WORKLOAD = Dimension.Kind.WORKLOAD.dimension();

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
  private final WorkHistories histories;
  private final Map<Set<Condition>, List<DayCoverage>> coverageByPlaces = new HashMap<>();
  private final Map<String, MeasuredWork> byKey = new HashMap<>();
  private final Map<String, WorkHistory> byId = new HashMap<>();

  /** The keys are those of all the work that will be asked about. */
  ComputeMeter(ReadSession session, Period period, Set<String> keys, int limit) {
    this.session = session;
    this.period = period;
    this.days = TimeBuckets.days(period);
    this.histories = new WorkHistories(session, period, keys, limit);
    histories.all().forEach(history -> byId.put(String.valueOf(history.id()), history));
    for (String key : keys) {
      List<WorkHistory> own = histories.of(key);
      DailyCosts runs = daily(own, own, totals -> BigDecimal.valueOf(totals.jobs()));
      LocalDate fall = runs.firstDayOfFall(period.from(), period.to());
      byKey.put(key, MeasuredWork.of(own, fall, histories));
    }
    histories.readDays(all(byKey.values()));
    session
        .names()
        .lookUp(WORKLOAD, byKey.values().stream().map(MeasuredWork::newWorkload).toList());
  }

  @Override
  public @Nullable LocalDate changeDay(Set<String> keys, LocalDate earliest, LocalDate latest) {
    return daily(all(work(keys)), fixed(work(keys)), Totals::pricedCost)
        .firstDayOfFall(earliest, latest);
  }

  /** A materialized view that was made for the fix is part of what it costs. */
  @Override
  public Set<String> spendOf(Fix fix) {
    List<MeasuredWork> work = new ArrayList<>(work(fix.watched().keys()));
    if (isMostlyClear(fix)) {
      work.removeAll(doubtful(fix));
    }
    Set<WorkHistory> spend = all(work);
    Range<LocalDate> near = Range.closed(fix.fixedOn().minusWeeks(2), fix.fixedOn().plusWeeks(2));
    histories.all().stream()
        .filter(other -> other.refresh() && near.contains(other.firstDay()))
        .filter(refresh -> fixed(work).stream().anyMatch(refresh::mayContinue))
        .forEach(spend::add);
    return spend.stream().map(history -> String.valueOf(history.id())).collect(Collectors.toSet());
  }

  /** Measuring ends when the work enters or leaves a reservation, which itself alters its cost. */
  @Override
  public FixOutcome measure(AllocatedSpend spend) {
    List<WorkHistory> fixed = fixedWork(spend.fix());
    List<WorkHistory> measured =
        spend.keys().stream().map(id -> requireNonNull(byId.get(id))).toList();
    LocalDate moved = dayPricingModelChanged(measured, spend.window());
    MeasurementWindow window =
        sinceFirstRun(fixed, spend.window())
            .withNextChange(requireNonNullElse(moved, LocalDate.MAX));
    FixOutcome outcome =
        new WeeklyComparison(daily(measured, fixed, Totals::pricedCost), window)
            .againstSameWeekdays();
    if (outcome.measured() == null) {
      return moved == null
          ? outcome
          : FixOutcome.unknown(
              "What it saves is unknown: the work moved between on demand and a reservation at about the same time.");
    }
    List<MeasuredWork> doubtful = doubtful(spend.fix());
    if (!doubtful.isEmpty()) {
      String workload = doubtful.get(0).newWorkload();
      String why =
          doubtful.get(0).doubt()
              + (workload == null ? "." : ": " + session.names().of(WORKLOAD, workload) + ".");
      return isMostlyClear(spend.fix())
          ? outcome.withNote("A lesser part of the work is left out, because " + why)
          : FixOutcome.unknown("What it saves is unknown: " + why);
    }
    return measured.stream().anyMatch(work -> work.account() != null && !fixed.contains(work))
        ? outcome.withNote(
            "It is known only by its SQL, so the queries that its account began or stopped on the same tables are measured with it.")
        : outcome;
  }

  List<WorkHistory> fixedWork(Fix fix) {
    return fixed(work(fix.watched().keys()));
  }

  private List<MeasuredWork> work(Set<String> keys) {
    return keys.stream().sorted().map(key -> requireNonNull(byKey.get(key))).toList();
  }

  private static Set<WorkHistory> all(Collection<MeasuredWork> work) {
    return work.stream()
        .flatMap(each -> each.all().stream())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static List<WorkHistory> fixed(List<MeasuredWork> work) {
    return work.stream().flatMap(each -> each.fixed().stream()).toList();
  }

  private List<MeasuredWork> doubtful(Fix fix) {
    return fix.isOfRule(SavingsRule::isFixedByStopping)
        ? List.of()
        : work(fix.watched().keys()).stream().filter(work -> work.doubt() != null).toList();
  }

  /** Whether a figure can be given for the rest, as for a table with many readers. */
  private boolean isMostlyClear(Fix fix) {
    return 2 * MeasuredWork.dailyCost(fixed(doubtful(fix)))
        < MeasuredWork.dailyCost(fixedWork(fix));
  }

  /** An earlier version may have cost less or more, so it stands in only if this one hardly ran. */
  private static MeasurementWindow sinceFirstRun(List<WorkHistory> work, MeasurementWindow window) {
    LocalDate began =
        work.stream().map(WorkHistory::firstDay).reduce(window.start(), Comparators::min);
    return began.plusDays(DailyCosts.MIN_DAYS_WITH_COST).isBefore(window.start())
        ? window.withPreviousChange(began.minusDays(1))
        : window;
  }

  private @Nullable LocalDate dayPricingModelChanged(
      List<WorkHistory> work, MeasurementWindow window) {
    List<CostAccumulator> reserved = sumByDay(work, BillingClass::reserved);
    List<CostAccumulator> onDemand = sumByDay(work, billing -> billing.rate().perByte() > 0);
    // Reserved jobs minus on-demand jobs, so the sign says how most of the work was paid for.
    long reservedBefore = 0;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      long reservedExcess = reserved.get(index).jobs() - onDemand.get(index).jobs();
      if (window.isBaselineDay(day)) {
        reservedBefore += reservedExcess;
      } else if (window.isMeasuredDay(day)
          && Long.signum(reservedExcess) * Long.signum(reservedBefore) < 0) {
        return day;
      }
    }
    return null;
  }

  /** Leaves out days when the work may have run unseen or unpriced: they would pass for savings. */
  private DailyCosts daily(
      Collection<WorkHistory> work, List<WorkHistory> fixed, Function<Totals, BigDecimal> figure) {
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    if (work.isEmpty()) {
      return new DailyCosts(byDay);
    }
    Set<Condition> places =
        histories.days(work).stream()
            .flatMap(day -> day.place().stream())
            .collect(Collectors.toSet());
    List<DayCoverage> coverageByDay = coverageByPlaces.computeIfAbsent(places, this::readCoverage);
    boolean knownByText =
        histories.days(fixed).stream()
            .noneMatch(day -> day.sums().kind().lacks(Dimension.Kind.FINGERPRINT));
    List<CostAccumulator> sums = sumByDay(work, billing -> true);
    boolean isCollectorsOwn = false;
    for (int index = 0; index < days.size(); index++) {
      DayCoverage coverage = coverageByDay.get(index);
      Totals totals = sums.get(index).totals(session.pricing());
      isCollectorsOwn |= coverage.onlyOwnJobs() && totals.jobs() > 0;
      boolean hidden =
          totals.jobs() == 0
              && ((coverage.onlyOwnJobs() && !isCollectorsOwn)
                  || (coverage.withoutText() && knownByText));
      if (coverage.complete() && !hidden && totals.unpricedJobs() == 0) {
        byDay.put(period.from().plusDays(index), figure.apply(totals));
      }
    }
    return new DailyCosts(byDay);
  }

  private List<CostAccumulator> sumByDay(
      Collection<WorkHistory> work, Predicate<BillingClass> which) {
    List<CostAccumulator> sumsByDay =
        Stream.generate(CostAccumulator::new).limit(days.size()).toList();
    histories.days(work).stream()
        .filter(day -> which.test(day.sums().billing()))
        .forEach(day -> sumsByDay.get(day.day()).add(day.sums()));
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
