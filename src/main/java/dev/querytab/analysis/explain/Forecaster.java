package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.analysis.spend.ProjectCoverage;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.coverage.CollectedRange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Forecasts projects apart where their complete days differ, so that one which starts or stops
 * neither holds up the others nor is filled in for days on which it did not exist.
 */
public final class Forecaster {
  /** A project whose data begins this long after the store's began then. */
  private static final Duration LATE_START = Duration.ofDays(1);

  /** A project whose data ends this long before the store's is not forecast any further. */
  private static final Duration EARLY_END = Duration.ofDays(7);

  /** What the projects that are forecast together have in common. */
  private record Shape(List<LocalDate> completeDays, Range<LocalDate> life) {}

  private record Group(Shape shape, Set<String> projects, Map<LocalDate, CostAccumulator> days) {}

  private final List<Group> groups;
  private final Pricing pricing;
  private final ToDoubleFunction<Totals> measure;

  /** The spend is that of all the days which a forecast may go by. */
  public Forecaster(Spend spend, ToDoubleFunction<Totals> measure) {
    this.pricing = spend.session().pricing();
    this.measure = measure;
    Period period = spend.filter().period();
    ProjectCoverage coverage = spend.coveredByProject();
    Map<String, Range<LocalDate>> lives = lives(spend.session().summary().spans(), period);
    List<LocalDate> dates = period.days();
    TimeBuckets buckets = TimeBuckets.days(period);
    Map<Shape, Group> byShape = new LinkedHashMap<>();
    Map<String, Group> byProject = new HashMap<>();
    coverage
        .times()
        .forEach(
            (project, time) ->
                byProject.put(
                    project,
                    byShape.computeIfAbsent(
                        new Shape(
                            IntStream.range(0, dates.size())
                                .filter(day -> time.times().encloses(buckets.range(day)))
                                .mapToObj(dates::get)
                                .toList(),
                            lives.getOrDefault(project, Range.all())),
                        shape -> new Group(shape, new TreeSet<>(), new HashMap<>()))));
    Function<JobSums, Group> groupOf =
        spend
            .usage()
            .perGroup(
                sums -> {
                  String project = coverage.keyOf(sums.group());
                  Group group = requireNonNull(byProject.get(project));
                  group.projects().add(project);
                  return group;
                });
    Usage.BucketVisitor adder =
        (day, sums) ->
            groupOf
                .apply(sums)
                .days()
                .computeIfAbsent(dates.get(day), key -> new CostAccumulator())
                .add(sums);
    if (byShape.size() == 1) {
      spend.usage().forEachCoarseBucket(buckets::indexOf, adder);
    } else {
      spend.usage().forEachBucket(buckets::indexOf, adder);
    }
    List<Group> spending =
        byShape.values().stream().filter(group -> !group.days().isEmpty()).toList();
    groups = spending.isEmpty() ? List.copyOf(byShape.values()) : spending;
  }

  private static Map<String, Range<LocalDate>> lives(List<CollectedRange> spans, Period period) {
    Map<String, Range<Instant>> extents = new HashMap<>();
    spans.forEach(
        span ->
            extents.merge(
                requireNonNullElse(span.project(), Coverage.OTHER_PROJECTS),
                span.range(),
                Range::span));
    Map<String, Range<LocalDate>> lives = new HashMap<>();
    // An organization's history has every project's, whatever their own spans say.
    if (extents.isEmpty()
        || spans.stream().anyMatch(span -> span.reach() == CollectedRange.Scope.ORGANIZATION)) {
      return lives;
    }
    Range<Instant> store = extents.values().stream().reduce(Range::span).orElseThrow();
    extents.forEach(
        (project, own) -> {
          Range<LocalDate> life = Range.all();
          if (own.lowerEndpoint().isAfter(store.lowerEndpoint().plus(LATE_START))) {
            life = Range.atLeast(period.dayOf(own.lowerEndpoint()));
          }
          if (own.upperEndpoint().isBefore(store.upperEndpoint().minus(EARLY_END))) {
            life = life.intersection(Range.atMost(period.dayOf(own.upperEndpoint())));
          }
          lives.put(project, life);
        });
    return lives;
  }

  /**
   * From the complete days before this one; null unless some running project has a week of them.
   */
  public @Nullable CostProjection before(LocalDate day) {
    List<CostProjection.Part> parts = new ArrayList<>();
    Set<String> leftOut = new TreeSet<>();
    boolean anyWeek = false;
    for (Group group : groups) {
      Map<LocalDate, Double> spent = new HashMap<>();
      List<DailyCostModel.Observation> history = new ArrayList<>();
      group
          .days()
          .forEach((date, tally) -> spent.put(date, measure.applyAsDouble(tally.totals(pricing))));
      for (LocalDate date : group.shape().completeDays()) {
        CostAccumulator tally = group.days().get(date);
        if (date.isBefore(day)
            && !date.isBefore(day.minusDays(DailyCostModel.HISTORY_DAYS))
            && (tally == null || tally.totals(pricing).cost() != null)) {
          history.add(new DailyCostModel.Observation(date, spent.getOrDefault(date, 0.0)));
        }
      }
      if (history.isEmpty() || !group.shape().life().contains(day)) {
        leftOut.addAll(group.projects());
      } else {
        anyWeek |= history.size() >= DailyCostModel.MIN_DAYS;
        parts.add(
            new CostProjection.Part(
                new DailyCostModel(history),
                group.shape().life(),
                Set.copyOf(group.shape().completeDays()),
                spent));
      }
    }
    leftOut.remove(Coverage.OTHER_PROJECTS);
    return anyWeek ? new CostProjection(parts, List.copyOf(leftOut)) : null;
  }
}
