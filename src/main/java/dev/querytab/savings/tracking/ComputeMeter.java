package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The daily cost of some work, with whatever took its place. */
final class ComputeMeter implements SpendMeter {
  /**
   * What the data has of some projects on one day.
   *
   * @param whole every job, and the bill of any reservation
   * @param onlyOwnJobs collected without the right to see other accounts' jobs
   * @param withoutText most of its queries came without their text
   */
  private record Sight(boolean whole, boolean onlyOwnJobs, boolean withoutText) {}

  private final ReadSession session;
  private final Period period;
  private final Usage usage;
  private final TimeBuckets days;
  private final Map<String, WorkHistory> courses = new LinkedHashMap<>();
  private final Map<Set<Condition>, List<Sight>> sights = new HashMap<>();
  private final Supplier<SuccessorQueries> succession;

  ComputeMeter(ReadSession session, Period period) {
    this.session = session;
    this.period = period;
    this.usage = session.select(Filter.all(period));
    this.days = TimeBuckets.days(period);
    Function<JobSums, WorkHistory> historyOf = usage.perGroup(this::register);
    usage.forEachQuarterHour(
        start -> {
          LocalDate day = period.dayOf(start);
          return sums -> historyOf.apply(sums).add(start, day, sums.roughCost());
        });
    this.succession =
        Suppliers.memoize(
            () ->
                new SuccessorQueries(
                    new WorkRelations(courses.values(), new TextSimilarity(session))));
  }

  private WorkHistory register(JobSums sums) {
    WorkHistory history =
        courses.computeIfAbsent(
            RecurringWork.keyOf(sums.group()), key -> new WorkHistory(key, usage));
    history.include(sums);
    return history;
  }

  @Override
  public @Nullable LocalDate change(Set<String> keys, LocalDate earliest, LocalDate latest) {
    return costs(keys, Set.of(), LocalDate.MAX).fall(earliest, latest);
  }

  /** Work that moves into or out of a reservation costs something else for that reason alone. */
  @Override
  public FixOutcome measure(Share share) {
    DailyCosts costs = costs(share.keys(), share.successors(), share.window().start());
    LocalDate moved = firstDayPaidDifferently(share);
    FixOutcome outcome =
        new WeeklyComparison(costs, moved == null ? share.window() : share.window().endingBy(moved))
            .againstTheUsual();
    return moved != null && outcome.measured() == null
        ? FixOutcome.unknown(
            "What it saves is unknown: the work moved between on demand and a reservation at about the same time.")
        : outcome;
  }

  SuccessorQueries.Heirs heirs(List<Share> shares) {
    List<SuccessorQueries.Post> posts = new ArrayList<>();
    for (Share share : shares) {
      NavigableSet<LocalDate> known =
          costs(share.keys(), Set.of(), LocalDate.MAX).byDay().navigableKeySet();
      courses(share.keys()).forEach(course -> posts.add(post(share, course, known)));
    }
    return succession.get().of(posts);
  }

  /** Work that outlives its fix, as under a slower schedule, may be replaced later. */
  private SuccessorQueries.Post post(
      Share share, WorkHistory course, NavigableSet<LocalDate> known) {
    LocalDate start = share.window().start();
    boolean gaveWay = course.givesWayOn(start, period.to());
    boolean stoppedLater =
        !gaveWay && known.higher(course.lastDay().plusDays(course.usualWait())) != null;
    LocalDate left = stoppedLater ? course.lastDay().plusDays(1) : start;
    LocalDate handover = requireNonNullElse(known.ceiling(left), left);
    return new SuccessorQueries.Post(
        share.fix(),
        course,
        handover,
        gaveWay || stoppedLater,
        handover.plusDays(course.usualWait()));
  }

  Stream<WorkHistory> courses(Set<String> keys) {
    return keys.stream().sorted().map(courses::get).filter(Objects::nonNull);
  }

  private @Nullable LocalDate firstDayPaidDifferently(Share share) {
    Set<String> all = Sets.union(share.keys(), share.successors());
    List<CostAccumulator> reserved = tally(all, group -> group.billing().reserved());
    List<CostAccumulator> onDemand = tally(all, group -> group.billing().rate().perByte() > 0);
    long lean = 0;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      long ofDay = reserved.get(index).jobs() - onDemand.get(index).jobs();
      if (share.window().isBefore(day)) {
        lean += ofDay;
      } else if (share.window().isAfter(day) && Long.signum(ofDay) * Long.signum(lean) < 0) {
        return day;
      }
    }
    return null;
  }

  /** A day on which the work may have run unseen or unpriced would pass for a saving. */
  private DailyCosts costs(Set<String> keys, Set<String> successors, LocalDate succeededOn) {
    List<CostAccumulator> own = tally(keys, RecurringWork.ALL);
    List<CostAccumulator> all =
        successors.isEmpty() ? own : tally(Sets.union(keys, successors), RecurringWork.ALL);
    List<JobGroup> groups = groups(keys).map(JobSums::group).toList();
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    if (groups.isEmpty()) {
      return new DailyCosts(byDay);
    }
    List<Sight> seen = sights.computeIfAbsent(places(groups), this::sightOf);
    boolean knownByText =
        groups.stream().noneMatch(group -> group.lacks(Dimension.Kind.FINGERPRINT));
    boolean isOurOwn = false;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      Sight sight = seen.get(index);
      Totals totals = (day.isBefore(succeededOn) ? own : all).get(index).totals(session.pricing());
      isOurOwn |= sight.onlyOwnJobs() && totals.jobs() > 0;
      boolean hidden =
          totals.jobs() == 0
              && ((sight.onlyOwnJobs() && !isOurOwn) || (sight.withoutText() && knownByText));
      if (sight.whole() && !hidden && totals.unpricedJobs() == 0) {
        byDay.put(day, totals.pricedCost());
      }
    }
    return new DailyCosts(byDay);
  }

  private Stream<JobSums> groups(Set<String> keys) {
    return courses(keys).flatMap(course -> course.groups().stream());
  }

  private List<CostAccumulator> tally(Set<String> keys, Predicate<JobGroup> which) {
    List<CostAccumulator> tallies =
        Stream.generate(CostAccumulator::new).limit(days.size()).toList();
    usage
        .only(groups(keys).filter(sums -> which.test(sums.group())).toList())
        .forEachBucket(days::indexOf, (day, sums) -> tallies.get(day).add(sums));
    return tallies;
  }

  private static Set<Condition> places(List<JobGroup> groups) {
    return groups.stream()
        .flatMap(
            group ->
                Stream.of(
                    new Condition(Dimension.Kind.PROJECT.dimension(), group.project()),
                    new Condition(
                        Dimension.Kind.LOCATION.dimension(), group.billing().facts().location())))
        .collect(Collectors.toSet());
  }

  private List<Sight> sightOf(Set<Condition> places) {
    Spend spend = new Spend(session, new Filter(period, List.copyOf(places)));
    double[] withText = new double[days.size()];
    spend
        .usage()
        .forEachCoarseBucket(
            days::indexOf,
            (day, sums) ->
                withText[day] +=
                    (sums.group().lacks(Dimension.Kind.FINGERPRINT) ? -1 : 1) * sums.roughCost());
    return spend.days().stream()
        .map(
            day ->
                new Sight(
                    !spend.coverage().sparse() && day.extent() == Coverage.Extent.COMPLETE,
                    spend.coverage().onlyOwnJobs(period.day(day.day())),
                    withText[days.indexOf(period.day(day.day()).start())] < 0))
        .toList();
  }
}
