package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.RangeSet;
import dev.querytab.analysis.explain.CostProjection;
import dev.querytab.analysis.explain.DailyCostModel;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Budget;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Walks through a budget's usage in order of time, and notes each threshold as it is passed. */
final class BudgetThresholds {
  /**
   * A budget's use reaching a threshold, or being forecast to reach the whole.
   *
   * @param percent the highest threshold passed; zero for a forecast
   * @param user for a budget on each user
   */
  record Crossing(
      Instant at,
      Budget budget,
      Period term,
      @Nullable String user,
      int percent,
      double used,
      double forecast) {}

  /** Sums of doubles can fall a hair short of a threshold that the jobs reach exactly. */
  private static final double HAIR = 1 + 1e-12;

  private final Budget budget;
  private final BudgetUsage meter;
  private final ZoneId zone;
  private final List<Crossing> crossings = new ArrayList<>();
  private final Map<String, Double> used = new HashMap<>();
  private final Map<String, Integer> passed = new HashMap<>();
  private final Set<String> touched = new TreeSet<>();
  private Period term;
  private LocalDate day;
  private Instant now = Instant.EPOCH;
  private boolean forecastTold;

  private BudgetThresholds(Budget budget, BudgetUsage meter, Period span) {
    this.budget = budget;
    this.meter = meter;
    this.zone = span.zone();
    this.term = budget.term().around(span.from(), zone);
    this.day = span.from().minusDays(1);
  }

  static List<Crossing> find(
      ReadSession session, Budget budget, Period period, RangeSet<Instant> known) {
    Period span =
        new Period(
            budget.term().around(period.from(), period.zone()).from(), period.to(), period.zone());
    BudgetUsage meter =
        new BudgetUsage(
            session,
            budget,
            new Period(span.from().minusDays(DailyCostModel.HISTORY_DAYS), span.to(), span.zone()));
    Usage usage = session.select(new Filter(span, budget.conditions())).within(known);
    BudgetThresholds watch = new BudgetThresholds(budget, meter, span);
    usage.forEachQuarterHour(
        quarter -> {
          watch.endQuarter();
          watch.beginQuarter(quarter);
          return watch::add;
        });
    watch.endQuarter();
    // Storage goes on accruing on days without jobs.
    watch.advanceTo(
        Collections.min(
            List.of(span.to(), span.dayOf(known.span().upperEndpoint().minusNanos(1)))));
    return watch.crossings;
  }

  private void beginQuarter(Instant start) {
    advanceTo(LocalDate.ofInstant(start, zone));
    now = start.plus(Period.QUARTER);
  }

  private void advanceTo(LocalDate date) {
    while (day.isBefore(date)) {
      day = day.plusDays(1);
      now = day.atStartOfDay(zone).toInstant().plus(Period.QUARTER);
      if (!term.contains(day)) {
        term = budget.term().around(day, zone);
        used.clear();
        passed.clear();
        forecastTold = false;
      }
      Double storage = meter.storageOn(day);
      checkForecast(requireNonNullElse(storage, 0.0));
      if (storage != null) {
        spend("", storage);
        endQuarter();
      }
    }
  }

  private void checkForecast(double storage) {
    double soFar = used.getOrDefault("", 0.0);
    CostProjection model =
        forecastTold || budget.term() == Budget.Term.DAY || soFar >= budget.amount().doubleValue()
            ? null
            : meter.projectionBefore(day);
    if (model != null) {
      double forecast =
          soFar
              + day.datesUntil(term.to().plusDays(1))
                  .mapToDouble(date -> model.expected(date) + storage)
                  .sum();
      if (forecast > budget.amount().doubleValue() * HAIR) {
        forecastTold = true;
        crossings.add(new Crossing(now, budget, term, null, 0, soFar, forecast));
      }
    }
  }

  private void add(JobSums sums) {
    String user = sums.group().user();
    if (!budget.eachUser() || (user != null && !sums.group().isIdle())) {
      spend(budget.eachUser() ? requireNonNull(user) : "", meter.of(sums));
    }
  }

  private void spend(String who, double amount) {
    used.merge(who, amount, Double::sum);
    touched.add(who);
  }

  private void endQuarter() {
    for (String who : touched) {
      double soFar = requireNonNull(used.get(who));
      int highest = 0;
      for (int percent : budget.thresholds()) {
        highest = soFar * HAIR >= budget.amount().doubleValue() * percent / 100 ? percent : highest;
      }
      if (highest > passed.getOrDefault(who, 0)) {
        passed.put(who, highest);
        crossings.add(
            new Crossing(now, budget, term, Strings.emptyToNull(who), highest, soFar, soFar));
      }
    }
    touched.clear();
  }
}
