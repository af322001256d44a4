package dev.querytab.alerting.detect;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.config.AlertSettings;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.time.Period;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scans usage in time order for expensive jobs, recurring queries that became expensive, and
 * unusual days. At each quarter of an hour it sees only the jobs that had ended by then.
 */
final class AnomalyDetector {
  /**
   * A cost far above its own history.
   *
   * @param group of the jobs most to blame
   * @param scope the query, user or project that the cost belongs to
   * @param cost of the job or the day; for a recurring query, of a month at this rate
   * @param jobs how many expensive jobs of one kind ended together; zero for other anomalies
   * @param usual the most that the scope had cost before
   */
  record Anomaly(
      Instant at,
      Alert.Kind kind,
      Condition scope,
      JobGroup group,
      double cost,
      long jobs,
      double usual,
      Instant since) {}

  /** Long enough to have seen last month's batch, and five of each weekday. */
  static final int HISTORY_DAYS = 35;

  /**
   * How long a reported query is not reported again. By then the same weekday has been seen at the
   * new level, so it no longer stands out.
   */
  static final Duration COOLDOWN = Duration.ofDays(8);

  private static final int MIN_HISTORY_DAYS = 7;

  /** One earlier Monday says too little about Mondays. */
  private static final int MIN_WEEKDAY_HISTORY_DAYS = 14;

  private static final double TIMES_USUAL = 2;

  // An anomaly must also be a large share of all spend, or a large company would be alerted hourly.
  private static final double JOB_SHARE_OF_DAY = 0.5;
  private static final double EXCESS_SHARE_OF_DAY = 0.5;
  private static final double RECURRING_SHARE_OF_MONTH = 0.08;

  private static final int HOURS_RUNNING = 4;
  private static final int DAYS_RUNNING = 3;
  private static final int DAYS_A_MONTH = 30;

  /** The daily costs so far of each value of one dimension. */
  private static final class CostsByKey {
    final Dimension dimension;
    final Grouping grouping;
    final Map<Integer, SparseSeries> days = new HashMap<>();

    /** The values with spend in the current quarter of an hour, each with one of its groups. */
    final Map<Integer, JobSums> touched = new TreeMap<>();

    CostsByKey(Usage usage, Kind kind) {
      dimension = kind.dimension();
      grouping = usage.grouping(dimension);
    }

    int code(JobSums sums) {
      return grouping.indexOf(sums);
    }

    @Nullable String value(JobSums sums) {
      return grouping.value(code(sums));
    }

    void add(JobSums sums, int day, double cost) {
      days.computeIfAbsent(code(sums), code -> new SparseSeries()).add(day, cost);
      touched.put(code(sums), sums);
    }
  }

  private final AlertSettings settings;
  private final Mutes mutes;
  private final TimeBuckets days;
  private final CostsByKey queries;
  private final CostsByKey users;
  private final CostsByKey projects;
  private final Map<Integer, SparseSeries> queryHours = new HashMap<>();
  private final SparseSeries dailyTotals = new SparseSeries();
  private final List<JobSums> today = new ArrayList<>();
  private final Map<Integer, Double> largestToday = new HashMap<>();
  private final Map<String, Instant> cooldownUntil = new HashMap<>();
  private final List<Anomaly> anomalies = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private int firstDay = -1;
  private int day = -1;
  private int hour;
  private double typicalDay;

  private AnomalyDetector(Usage usage, Period period, AlertSettings settings, Mutes mutes) {
    this.settings = settings;
    this.mutes = mutes;
    this.days = TimeBuckets.days(period);
    this.queries = new CostsByKey(usage, Kind.FINGERPRINT);
    this.users = new CostsByKey(usage, Kind.USER);
    this.projects = new CostsByKey(usage, Kind.PROJECT);
  }

  static List<Anomaly> find(Usage usage, Period period, AlertSettings settings, Mutes mutes) {
    AnomalyDetector detector = new AnomalyDetector(usage, period, settings, mutes);
    usage.forEachQuarterHour(
        quarter -> {
          detector.endQuarter();
          detector.beginQuarter(quarter);
          return detector::add;
        });
    detector.endQuarter();
    return detector.anomalies;
  }

  private void beginQuarter(Instant start) {
    now = start.plus(Period.QUARTER);
    hour = (int) (start.getEpochSecond() / 3600);
    if (days.indexOf(start) != day) {
      day = days.indexOf(start);
      firstDay = firstDay < 0 ? day : firstDay;
      today.clear();
      largestToday.clear();
      double[] recent =
          IntStream.range(day - 28, day)
              .mapToDouble(dailyTotals::at)
              .filter(cost -> cost > 0)
              .sorted()
              .toArray();
      typicalDay = recent.length == 0 ? 0 : recent[recent.length / 2];
    }
  }

  private void add(JobSums sums) {
    long jobs = sums.jobs();
    double cost = sums.roughCost();
    // No job causes idle slots, so only budgets alert on them.
    if (cost == 0 || sums.group().isIdle()) {
      return;
    }
    SparseSeries hours = queryHours.computeIfAbsent(queries.code(sums), code -> new SparseSeries());
    double each = jobs == 0 ? 0 : cost / jobs;
    if (hasHistory() && each >= Math.max(settings.minCost(), JOB_SHARE_OF_DAY * typicalDay)) {
      double usual = hours.max(hour - 24 * HISTORY_DAYS, hour);
      // An account's huge jobs on one day raise one alert, unless they get much larger.
      int user = users.code(sums);
      if (each > TIMES_USUAL * Math.max(usual, largestToday.getOrDefault(user, 0.0))
          && !isMuted(sums)) {
        largestToday.put(user, each);
        CostsByKey scope = queries.value(sums) == null ? users : queries;
        report(Alert.Kind.EXPENSIVE_JOB, scope, sums, cost, jobs, usual, now);
      }
    }
    hours.add(hour, cost);
    queries.add(sums, day, cost);
    users.add(sums, day, cost);
    projects.add(sums, day, cost);
    dailyTotals.add(day, cost);
    today.add(sums);
  }

  /** Checks queries, then users, then projects. Each leaves out what is already reported. */
  private void endQuarter() {
    if (hasHistory()) {
      queries.touched.forEach(this::checkRecurring);
      users.touched.keySet().forEach(code -> checkDay(users, code));
      projects.touched.keySet().forEach(code -> checkDay(projects, code));
    }
    Stream.of(queries, users, projects).forEach(costs -> costs.touched.clear());
  }

  private boolean hasHistory() {
    return firstDay >= 0 && day - firstDay >= MIN_HISTORY_DAYS;
  }

  /** Reports a query that cost far more than usual in each of the last few hours, or days. */
  private void checkRecurring(int query, JobSums sums) {
    if (queries.grouping.value(query) == null) {
      return;
    }
    double threshold =
        Math.max(settings.minMonthlyCost(), RECURRING_SHARE_OF_MONTH * DAYS_A_MONTH * typicalDay);
    SparseSeries hours = requireNonNull(queryHours.get(query));
    SparseSeries daily = requireNonNull(queries.days.get(query));
    // The first and the current hour may be incomplete, so the rate comes from those between.
    double hourly = Math.min(hours.at(hour - 1), hours.at(hour - 2));
    int firstHour = hour - HOURS_RUNNING;
    double month = hourly * 24 * DAYS_A_MONTH;
    if (month >= threshold) {
      double usual =
          IntStream.rangeClosed(1, HISTORY_DAYS)
              .mapToDouble(back -> hours.max(firstHour - 24 * back - 1, hour - 24 * back + 1))
              .max()
              .orElseThrow();
      Instant since = Instant.ofEpochSecond(firstHour * 3600L);
      // It may have run at other hours, so what it cost before is taken from whole days.
      double before = DAYS_A_MONTH * daily.max(day - HISTORY_DAYS, days.indexOf(since) - 1);
      if (month - before >= threshold
          && IntStream.rangeClosed(firstHour, hour)
              .allMatch(each -> hours.at(each) > Math.max(TIMES_USUAL * usual, hourly / 20))
          && isSteady(hours)) {
        report(Alert.Kind.RECURRING_QUERY, queries, sums, month, 0, before, since);
        return;
      }
    }

    double least = Math.min(daily.at(day), Math.min(daily.at(day - 1), daily.at(day - 2)));
    if (least * DAYS_A_MONTH >= threshold) {
      double usual = daily.max(day - DAYS_RUNNING - HISTORY_DAYS, day - DAYS_RUNNING);
      if (least > TIMES_USUAL * usual && (least - usual) * DAYS_A_MONTH >= threshold) {
        Instant since = days.range(day - DAYS_RUNNING + 1).lowerEndpoint();
        double atDailyRate = daily.at(day - 1) * DAYS_A_MONTH;
        report(
            Alert.Kind.RECURRING_QUERY, queries, sums, atDailyRate, 0, usual * DAYS_A_MONTH, since);
      }
    }
  }

  /** A schedule costs much the same each hour; someone working on a query does not. */
  private boolean isSteady(SparseSeries hours) {
    DoubleSummaryStatistics wholeHours =
        IntStream.range(hour - HOURS_RUNNING + 1, hour).mapToDouble(hours::at).summaryStatistics();
    return wholeHours.getMax() <= 2 * wholeHours.getMin();
  }

  /** Compares today with the same weekday in past weeks, and with the same days of last month. */
  private void checkDay(CostsByKey costs, int code) {
    SparseSeries daily = requireNonNull(costs.days.get(code));
    double threshold = Math.max(settings.minCost(), EXCESS_SHARE_OF_DAY * typicalDay);
    if (daily.at(day) < threshold || day - firstDay < MIN_WEEKDAY_HISTORY_DAYS) {
      return;
    }
    double usual =
        Math.max(
            IntStream.rangeClosed(1, HISTORY_DAYS / 7)
                .mapToDouble(week -> daily.at(day - 7 * week))
                .max()
                .orElseThrow(),
            daily.max(day - 33, day - 27));
    double limit = Math.max(TIMES_USUAL * usual, usual + threshold);
    if (daily.at(day) <= limit || isSilenced(costs.grouping.value(code))) {
      return;
    }
    List<JobSums> unexplained =
        today.stream()
            .filter(
                spent ->
                    costs.code(spent) == code
                        && !isSilenced(queries.value(spent))
                        && !isSilenced(users.value(spent))
                        && !largestToday.containsKey(users.code(spent)))
            .toList();
    if (unexplained.stream().mapToDouble(JobSums::roughCost).sum() > limit) {
      Map<JobGroup, JobSums> byGroup = new LinkedHashMap<>();
      unexplained.forEach(spent -> byGroup.merge(spent.group(), spent, JobSums::plus));
      JobSums sums =
          Collections.max(byGroup.values(), Comparator.comparingDouble(JobSums::roughCost));
      Instant since = days.range(day).lowerEndpoint();
      report(Alert.Kind.UNUSUAL_DAY, costs, sums, daily.at(day), 0, usual, since);
    }
  }

  /** Whether the subject is muted, or was reported too lately to be reported again. */
  private boolean isSilenced(@Nullable String subject) {
    return subject != null
        && (mutes.covers(subject, now)
            || now.isBefore(cooldownUntil.getOrDefault(subject, Instant.EPOCH)));
  }

  private void report(
      Alert.Kind kind,
      CostsByKey costs,
      JobSums sums,
      double cost,
      long jobs,
      double usual,
      Instant since) {
    Condition scope = new Condition(costs.dimension, costs.value(sums));
    // An expensive job ignores the cooldown, since it cost twice as much as the last one reported.
    boolean alreadyReported =
        kind != Alert.Kind.EXPENSIVE_JOB
            && (isSilenced(queries.value(sums))
                || isSilenced(users.value(sums))
                || now.isBefore(cooldownUntil.getOrDefault(scope.writtenValue(), Instant.EPOCH)));
    if (alreadyReported || isMuted(sums)) {
      return;
    }
    anomalies.add(new Anomaly(now, kind, scope, sums.group(), cost, jobs, usual, since));
    // An account or a project cools down only until midnight, since tomorrow's cause may differ.
    cooldownUntil.put(
        scope.writtenValue(),
        costs == queries ? now.plus(COOLDOWN) : days.range(day).upperEndpoint().plusSeconds(1));
    String query = queries.value(sums);
    if (query != null) {
      cooldownUntil.put(query, now.plus(COOLDOWN));
    }
  }

  private boolean isMuted(JobSums sums) {
    return Stream.of(queries, users, projects)
        .map(costs -> costs.value(sums))
        .anyMatch(subject -> subject != null && mutes.covers(subject, now));
  }
}
