package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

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
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
  private final Map<Set<String>, MeasuredWork> measuredByKeys = new HashMap<>();
  private final Map<String, WorkHistory> byId = new HashMap<>();

  /** Each set has the keys of the work of one fix or finding that will be asked about. */
  ComputeMeter(ReadSession session, Period period, List<Set<String>> watched, int limit) {
    this.session = session;
    this.period = period;
    this.days = TimeBuckets.days(period);
    this.histories =
        new WorkHistories(
            session,
            period,
            watched.stream().flatMap(Set::stream).collect(Collectors.toSet()),
            limit);
    histories.all().forEach(history -> byId.put(String.valueOf(history.id()), history));
    histories.readDays(histories.watched());
    for (Set<String> keys : watched) {
      measuredByKeys.computeIfAbsent(
          keys, same -> MeasuredWork.of(keys, histories, session.newestDay(), this::fallInRuns));
    }
    histories.readDays(
        measuredByKeys.values().stream().flatMap(work -> work.all().stream()).toList());
    session
        .names()
        .lookUp(
            WORKLOAD,
            measuredByKeys.values().stream()
                .map(MeasuredWork::doubt)
                .filter(Objects::nonNull)
                .map(MeasuredWork.Doubt::newWork)
                .toList());
  }

  @Override
  public @Nullable LocalDate changeDay(Set<String> keys, LocalDate earliest, LocalDate latest) {
    MeasuredWork work = requireNonNull(measuredByKeys.get(keys));
    return costs(work.isMostlyClear() ? work.clear() : work.all(), work.fixed())
        .firstDayOfFall(earliest, latest);
  }

  /** A materialized view that was made for the fix is part of what it costs. */
  @Override
  public Set<String> spendOf(Fix fix) {
    MeasuredWork work = workOf(fix);
    Range<LocalDate> near = Range.closed(fix.fixedOn().minusWeeks(2), fix.fixedOn().plusWeeks(2));
    Stream<WorkHistory> refreshes =
        histories.all().stream()
            .filter(
                other ->
                    other.refresh()
                        && near.contains(other.firstDay())
                        && work.fixed().stream()
                            .anyMatch(
                                own ->
                                    own.sharesTableWith(other)
                                        && other.firstDay().isAfter(own.firstDay().plusWeeks(1))));
    Set<WorkHistory> measured =
        work.isMostlyClear() && !fix.isOfRule(SavingsRule::isFixedByStopping)
            ? work.clear()
            : work.all();
    return Stream.concat(measured.stream(), refreshes)
        .map(history -> String.valueOf(history.id()))
        .collect(Collectors.toSet());
  }

  /** Measuring ends when the work enters or leaves a reservation, which itself alters its cost. */
  @Override
  public FixOutcome measure(AllocatedSpend spend) {
    MeasuredWork work = workOf(spend.fix());
    List<WorkHistory> measured =
        spend.keys().stream().map(id -> requireNonNull(byId.get(id))).toList();
    LocalDate moved = dayPricingModelChanged(measured, spend.window());
    MeasurementWindow window = sinceFixedSqlBegan(work, spend.window());
    FixOutcome outcome =
        new WeeklyComparison(
                costs(measured, work.fixed()),
                moved == null ? window : window.withNextChange(moved))
            .againstSameWeekdays();
    if (outcome.measured() == null) {
      return moved == null
          ? outcome
          : FixOutcome.unknown(
              "What it saves is unknown: the work moved between on demand and a reservation at about the same time.");
    }
    MeasuredWork.Doubt doubt = work.doubt();
    if (doubt != null && !spend.fix().isOfRule(SavingsRule::isFixedByStopping)) {
      String why =
          doubt.reason()
              + (doubt.newWork() == null
                  ? ""
                  : ": " + session.names().of(WORKLOAD, doubt.newWork()))
              + ".";
      if (!work.isMostlyClear()) {
        return FixOutcome.unknown("What it saves is unknown: " + why);
      }
      outcome = outcome.withNote("A lesser part of the work is left out, because " + why);
    }
    List<WorkHistory> others =
        measured.stream().filter(history -> !work.fixed().contains(history)).toList();
    FixOutcome explained =
        others.stream().anyMatch(other -> other.account() != null && !other.refresh())
            ? outcome.withNote(
                "It is known only by its SQL, so the queries that its account began or stopped on the same tables are measured with it.")
            : outcome;
    return others.stream().anyMatch(WorkHistory::refresh)
        ? explained.withNote("The refreshes of a new materialized view are set against it.")
        : explained;
  }

  MeasuredWork workOf(Fix fix) {
    return requireNonNull(measuredByKeys.get(fix.watched().keys()));
  }

  /**
   * An earlier version may have cost less or more. It stands in only if the fixed one hardly ran.
   */
  private static MeasurementWindow sinceFixedSqlBegan(MeasuredWork work, MeasurementWindow window) {
    LocalDate began =
        work.fixed().stream().map(WorkHistory::firstDay).reduce(window.start(), Comparators::min);
    return began.plusDays(DailyCosts.MIN_DAYS_WITH_COST).isBefore(window.start())
        ? window.withPreviousChange(began.minusDays(1))
        : window;
  }

  private @Nullable LocalDate fallInRuns(List<WorkHistory> work) {
    List<CostAccumulator> sums = sumByDay(work, billing -> true);
    NavigableMap<LocalDate, BigDecimal> runs = new TreeMap<>();
    costs(work, work)
        .byDay()
        .keySet()
        .forEach(
            day ->
                runs.put(
                    day,
                    BigDecimal.valueOf(
                        sums.get((int) ChronoUnit.DAYS.between(period.from(), day)).jobs())));
    return new DailyCosts(runs).firstDayOfFall(period.from(), period.to());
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
  private DailyCosts costs(Collection<WorkHistory> work, Collection<WorkHistory> fixed) {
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
        byDay.put(period.from().plusDays(index), totals.pricedCost());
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
