package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import dev.querytab.analysis.spend.ProjectCoverage;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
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
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Forecasts a filter's spend. Projects whose complete days differ are forecast apart, so that one
 * which starts or stops neither limits the others nor is filled in for days when it did not exist.
 */
public final class Forecaster {
  /** A project whose data begins this long after the store's is taken to be new. */
  private static final Duration LATE_START = Duration.ofDays(1);

  /** A project whose data ends this long before the store's is not forecast any further. */
  private static final Duration EARLY_END = Duration.ofDays(7);

  /** What the projects that are forecast together have in common. */
  private record KnownDays(List<LocalDate> completeDays, Range<LocalDate> lifetime) {}

  private record Cohort(
      KnownDays known, Set<String> projects, Map<LocalDate, CostAccumulator> days) {
    Cohort(KnownDays known) {
      this(known, new TreeSet<>(), new HashMap<>());
    }

    CostAccumulator on(LocalDate day) {
      return days.computeIfAbsent(day, key -> new CostAccumulator());
    }
  }

  private final List<Cohort> cohorts;
  private final Pricing pricing;
  private final ToDoubleFunction<Totals> measure;

  /** The spend covers all the days that a forecast may use as history. */
  public Forecaster(Spend spend, ToDoubleFunction<Totals> measure) {
    this.pricing = spend.session().pricing();
    this.measure = measure;
    Period period = spend.filter().period();
    ProjectCoverage coverage = spend.coveredByProject();
    Map<String, Range<LocalDate>> lifetimes =
        lifetimes(spend.session().summary().collectedRanges(), period);
    List<LocalDate> dates = period.days();
    TimeBuckets buckets = TimeBuckets.days(period);
    Map<KnownDays, Cohort> byKnownDays = new LinkedHashMap<>();
    Map<String, Cohort> byProject = new HashMap<>();
    for (Map.Entry<String, CoveredTime> project : coverage.times().entrySet()) {
      List<LocalDate> complete =
          IntStream.range(0, dates.size())
              .filter(day -> project.getValue().times().encloses(buckets.range(day)))
              .mapToObj(dates::get)
              .toList();
      KnownDays known =
          new KnownDays(complete, lifetimes.getOrDefault(project.getKey(), Range.all()));
      byProject.put(project.getKey(), byKnownDays.computeIfAbsent(known, Cohort::new));
    }
    Usage usage = spend.usage();
    if (byKnownDays.size() == 1) {
      Cohort all = byKnownDays.values().iterator().next();
      usage.forEachBucket(buckets::indexOf, (day, sums) -> all.on(dates.get(day)).add(sums));
    } else {
      Key<Integer> dayKey = usage.key(buckets::indexOf);
      Key<String> projectKey = usage.key(Dimension.Kind.PROJECT.dimension());
      usage.forEachCell(
          (cell, sums) -> {
            String project = coverage.keyOf(cell.orNull(projectKey));
            Cohort cohort = requireNonNull(byProject.get(project));
            cohort.projects().add(project);
            cohort.on(dates.get(cell.get(dayKey))).add(sums);
          },
          dayKey,
          projectKey);
    }
    List<Cohort> spending =
        byKnownDays.values().stream().filter(cohort -> !cohort.days().isEmpty()).toList();
    cohorts = spending.isEmpty() ? List.copyOf(byKnownDays.values()) : spending;
  }

  private static Map<String, Range<LocalDate>> lifetimes(
      List<CollectedRange> ranges, Period period) {
    Map<String, Range<Instant>> extents = new HashMap<>();
    for (CollectedRange collected : ranges) {
      String project = requireNonNullElse(collected.project(), Coverage.OTHER_PROJECTS);
      extents.merge(project, collected.range(), Range::span);
    }
    Map<String, Range<LocalDate>> lifetimes = new HashMap<>();
    // An organization's jobs include every project's, whatever the project's own ranges say.
    if (extents.isEmpty()
        || ranges.stream()
            .anyMatch(collected -> collected.scope() == CollectedRange.Scope.ORGANIZATION)) {
      return lifetimes;
    }
    Range<Instant> store = extents.values().stream().reduce(Range::span).orElseThrow();
    extents.forEach(
        (project, own) -> {
          Range<LocalDate> lifetime = Range.all();
          if (own.lowerEndpoint().isAfter(store.lowerEndpoint().plus(LATE_START))) {
            lifetime = Range.atLeast(period.dayOf(own.lowerEndpoint()));
          }
          if (own.upperEndpoint().isBefore(store.upperEndpoint().minus(EARLY_END))) {
            lifetime = lifetime.intersection(Range.atMost(period.dayOf(own.upperEndpoint())));
          }
          lifetimes.put(project, lifetime);
        });
    return lifetimes;
  }

  /** From the complete days before this one; null unless an active project has a week of them. */
  public @Nullable CostProjection before(LocalDate day) {
    List<CostProjection.Part> parts = new ArrayList<>();
    Set<String> leftOut = new TreeSet<>();
    boolean anyWeek = false;
    for (Cohort cohort : cohorts) {
      Map<LocalDate, Double> spent = new HashMap<>();
      List<DailyCostModel.Observation> history = new ArrayList<>();
      cohort
          .days()
          .forEach((date, sum) -> spent.put(date, measure.applyAsDouble(sum.totals(pricing))));
      for (LocalDate date : cohort.known().completeDays()) {
        CostAccumulator sum = cohort.days().get(date);
        if (date.isBefore(day)
            && !date.isBefore(day.minusDays(DailyCostModel.HISTORY_DAYS))
            && (sum == null || sum.totals(pricing).cost() != null)) {
          history.add(new DailyCostModel.Observation(date, spent.getOrDefault(date, 0.0)));
        }
      }
      if (history.isEmpty() || !cohort.known().lifetime().contains(day)) {
        leftOut.addAll(cohort.projects());
      } else {
        anyWeek |= history.size() >= DailyCostModel.MIN_DAYS;
        parts.add(
            new CostProjection.Part(
                new DailyCostModel(history),
                cohort.known().lifetime(),
                Set.copyOf(cohort.known().completeDays()),
                spent));
      }
    }
    leftOut.remove(Coverage.OTHER_PROJECTS);
    return anyWeek ? new CostProjection(parts, List.copyOf(leftOut)) : null;
  }
}
