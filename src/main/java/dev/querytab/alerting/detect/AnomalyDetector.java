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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Walks through usage in order of time, and finds what stands out from its own past. At each
 * quarter of an hour it knows only the jobs that had ended by then.
 */
final class AnomalyDetector {
  /**
   * Something that stood out.
   *
   * @param group of the jobs most to blame
   * @param scope whose figure it is: the query's, the user's or the project's
   * @param cost of the job or the day; for a recurring query, of a month at this pace
   * @param jobs how many expensive jobs of one kind ended together; zero for other findings
   * @param usual the most that the same had cost before
   */
  record Finding(
      Instant at,
      Alert.Kind kind,
      Condition scope,
      JobGroup group,
      double cost,
      long jobs,
      double usual,
      Instant since) {}

  /** Long enough to have seen last month's batch, and five of each weekday. */
  static final int MEMORY_DAYS = 35;

  /** By then the same weekday has been seen at the new level, so it no longer stands out. */
  static final Duration QUIET = Duration.ofDays(8);

  private static final int MIN_HISTORY_DAYS = 7;

  /** One earlier Monday says too little about Mondays. */
  private static final int MIN_WEEKDAY_HISTORY_DAYS = 14;

  private static final double TIMES_ITS_OWN_MOST = 2;

  // An anomaly must also matter beside all the spend, or a large company would hear of one hourly.
  private static final double JOB_SHARE_OF_DAY = 0.5;
  private static final double EXCESS_SHARE_OF_DAY = 0.5;
  private static final double RECURRING_SHARE_OF_MONTH = 0.08;

  private static final int HOURS_RUNNING = 4;
  private static final int DAYS_RUNNING = 3;
  private static final int DAYS_A_MONTH = 30;

  /** The values of one dimension, each with its costs so far. */
  private static final class Track {
    final Dimension dimension;
    final Grouping keys;
    final Map<Integer, SparseSeries> days = new HashMap<>();
    final Map<Integer, SparseSeries> hours = new HashMap<>();

    /** Each value that has spent in this quarter, with a group that did. */
    final Map<Integer, JobSums> touched = new TreeMap<>();

    Track(Usage usage, Kind kind) {
      dimension = kind.dimension();
      keys = usage.grouping(dimension);
    }

    void add(JobSums sums, int day, double cost) {
      days.computeIfAbsent(keys.indexOf(sums), code -> new SparseSeries()).add(day, cost);
      touched.put(keys.indexOf(sums), sums);
    }
  }

  private final AlertSettings settings;
  private final Mutes mutes;
  private final TimeBuckets days;
  private final Track queries;
  private final Track users;
  private final Track projects;
  private final SparseSeries everything = new SparseSeries();
  private final List<JobSums> today = new ArrayList<>();
  private final Map<Integer, Double> largestToday = new HashMap<>();
  private final Map<String, Instant> quietUntil = new HashMap<>();
  private final List<Finding> findings = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private int firstDay = -1;
  private int day = -1;
  private int hour;
  private double typicalDay;

  private AnomalyDetector(Usage usage, Period period, AlertSettings settings, Mutes mutes) {
    this.settings = settings;
    this.mutes = mutes;
    this.days = TimeBuckets.days(period);
    this.queries = new Track(usage, Kind.FINGERPRINT);
    this.users = new Track(usage, Kind.USER);
    this.projects = new Track(usage, Kind.PROJECT);
  }

  static List<Finding> find(Usage usage, Period period, AlertSettings settings, Mutes mutes) {
    AnomalyDetector walk = new AnomalyDetector(usage, period, settings, mutes);
    usage.forEachQuarterHour(
        quarter -> {
          walk.endQuarter();
          walk.beginQuarter(quarter);
          return walk::add;
        });
    walk.endQuarter();
    return walk.findings;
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
              .mapToDouble(everything::at)
              .filter(cost -> cost > 0)
              .sorted()
              .toArray();
      typicalDay = recent.length == 0 ? 0 : recent[recent.length / 2];
    }
  }

  private void add(JobSums sums) {
    long jobs = sums.jobs();
    double cost = sums.roughCost();
    // Idle slots are nobody's doing; budgets watch them.
    if (cost == 0 || sums.group().isIdle()) {
      return;
    }
    SparseSeries hours =
        queries.hours.computeIfAbsent(queries.keys.indexOf(sums), code -> new SparseSeries());
    double each = jobs == 0 ? 0 : cost / jobs;
    if (hasHistory() && each >= Math.max(settings.minCost(), JOB_SHARE_OF_DAY * typicalDay)) {
      double usual = hours.max(hour - 24 * MEMORY_DAYS, hour);
      // An account's run of huge jobs in one day is one cause, unless they get much larger.
      int user = users.keys.indexOf(sums);
      if (each > TIMES_ITS_OWN_MOST * Math.max(usual, largestToday.getOrDefault(user, 0.0))
          && !isMuted(sums)) {
        largestToday.put(user, each);
        report(
            Alert.Kind.EXPENSIVE_JOB,
            queries.keys.value(queries.keys.indexOf(sums)) == null ? users : queries,
            sums,
            cost,
            jobs,
            usual,
            now);
      }
    }
    hours.add(hour, cost);
    queries.add(sums, day, cost);
    users.add(sums, day, cost);
    projects.add(sums, day, cost);
    everything.add(day, cost);
    today.add(sums);
  }

  /** The narrowest cause is looked for first, and the wider scopes then leave it out. */
  private void endQuarter() {
    if (hasHistory()) {
      queries.touched.forEach(this::checkRecurring);
      users.touched.keySet().forEach(code -> checkDay(users, code));
      projects.touched.keySet().forEach(code -> checkDay(projects, code));
    }
    Stream.of(queries, users, projects).forEach(track -> track.touched.clear());
  }

  private boolean hasHistory() {
    return firstDay >= 0 && day - firstDay >= MIN_HISTORY_DAYS;
  }

  /** Dearer than ever in each of the last few hours, or on each of the last few days. */
  private void checkRecurring(int query, JobSums sums) {
    if (queries.keys.value(query) == null) {
      return;
    }
    double floor =
        Math.max(settings.minMonthlyCost(), RECURRING_SHARE_OF_MONTH * DAYS_A_MONTH * typicalDay);
    SparseSeries hours = requireNonNull(queries.hours.get(query));
    SparseSeries daily = requireNonNull(queries.days.get(query));
    // The first hour and the present one may be part hours, so the pace is that of those between.
    double hourly = Math.min(hours.at(hour - 1), hours.at(hour - 2));
    int firstHour = hour - HOURS_RUNNING;
    if (hourly * 24 * DAYS_A_MONTH >= floor) {
      double usual =
          IntStream.rangeClosed(1, MEMORY_DAYS)
              .mapToDouble(back -> hours.max(firstHour - 24 * back - 1, hour - 24 * back + 1))
              .max()
              .orElseThrow();
      double month = hourly * 24 * DAYS_A_MONTH;
      Instant since = Instant.ofEpochSecond(firstHour * 3600L);
      // It may have run at other hours, so what it cost before is taken from whole days.
      double before = DAYS_A_MONTH * daily.max(day - MEMORY_DAYS, days.indexOf(since) - 1);
      if (month - before >= floor
          && IntStream.rangeClosed(firstHour, hour)
              .allMatch(each -> hours.at(each) > Math.max(TIMES_ITS_OWN_MOST * usual, hourly / 20))
          && steady(hours)) {
        report(Alert.Kind.RECURRING_QUERY, queries, sums, month, 0, before, since);
        return;
      }
    }

    double least = Math.min(daily.at(day), Math.min(daily.at(day - 1), daily.at(day - 2)));
    if (least * DAYS_A_MONTH >= floor) {
      double usual = daily.max(day - DAYS_RUNNING - MEMORY_DAYS, day - DAYS_RUNNING);
      if (least > TIMES_ITS_OWN_MOST * usual && (least - usual) * DAYS_A_MONTH >= floor) {
        report(
            Alert.Kind.RECURRING_QUERY,
            queries,
            sums,
            daily.at(day - 1) * DAYS_A_MONTH,
            0,
            usual * DAYS_A_MONTH,
            days.range(day - DAYS_RUNNING + 1).lowerEndpoint());
      }
    }
  }

  /** A schedule costs much the same each hour; someone working on a query does not. */
  private boolean steady(SparseSeries hours) {
    return hours.max(hour - HOURS_RUNNING + 1, hour - 1)
        <= 2
            * IntStream.range(hour - HOURS_RUNNING + 1, hour)
                .mapToDouble(hours::at)
                .min()
                .orElseThrow();
  }

  /** Against the same weekday in past weeks, and the same days of last month. */
  private void checkDay(Track track, int code) {
    SparseSeries daily = requireNonNull(track.days.get(code));
    double floor = Math.max(settings.minCost(), EXCESS_SHARE_OF_DAY * typicalDay);
    if (daily.at(day) < floor || day - firstDay < MIN_WEEKDAY_HISTORY_DAYS) {
      return;
    }
    double usual =
        Math.max(
            IntStream.rangeClosed(1, MEMORY_DAYS / 7)
                .mapToDouble(week -> daily.at(day - 7 * week))
                .max()
                .orElseThrow(),
            daily.max(day - 33, day - 27));
    double limit = Math.max(TIMES_ITS_OWN_MOST * usual, usual + floor);
    if (daily.at(day) <= limit || isKnown(track, code)) {
      return;
    }
    List<JobSums> unexplained =
        today.stream()
            .filter(
                spent ->
                    track.keys.indexOf(spent) == code
                        && !isKnown(queries, queries.keys.indexOf(spent))
                        && !isKnown(users, users.keys.indexOf(spent))
                        && !largestToday.containsKey(users.keys.indexOf(spent)))
            .toList();
    if (unexplained.stream().mapToDouble(JobSums::roughCost).sum() > limit) {
      Map<JobGroup, JobSums> byGroup = new LinkedHashMap<>();
      unexplained.forEach(spent -> byGroup.merge(spent.group(), spent, JobSums::plus));
      JobSums sums =
          Collections.max(byGroup.values(), Comparator.comparingDouble(JobSums::roughCost));
      report(
          Alert.Kind.UNUSUAL_DAY,
          track,
          sums,
          daily.at(day),
          0,
          usual,
          days.range(day).lowerEndpoint());
    }
  }

  private boolean isKnown(Track track, int code) {
    String subject = track.keys.value(code);
    return subject != null
        && (mutes.covers(subject, now)
            || now.isBefore(quietUntil.getOrDefault(subject, Instant.EPOCH)));
  }

  private void report(
      Alert.Kind kind,
      Track track,
      JobSums sums,
      double cost,
      long jobs,
      double usual,
      Instant since) {
    Condition scope = new Condition(track.dimension, track.keys.value(track.keys.indexOf(sums)));
    // A job twice as dear as the one last told of is news, however lately that was.
    boolean told =
        kind != Alert.Kind.EXPENSIVE_JOB
            && (isKnown(queries, queries.keys.indexOf(sums))
                || isKnown(users, users.keys.indexOf(sums))
                || now.isBefore(quietUntil.getOrDefault(scope.writtenValue(), Instant.EPOCH)));
    if (told || isMuted(sums)) {
      return;
    }
    findings.add(new Finding(now, kind, scope, sums.group(), cost, jobs, usual, since));
    // An account or a project is quiet only for the day, since tomorrow it may be something else.
    quietUntil.put(
        scope.writtenValue(),
        track == queries ? now.plus(QUIET) : days.range(day).upperEndpoint().plusSeconds(1));
    String query = queries.keys.value(queries.keys.indexOf(sums));
    if (query != null) {
      quietUntil.put(query, now.plus(QUIET));
    }
  }

  private boolean isMuted(JobSums sums) {
    return Stream.of(queries, users, projects)
        .map(track -> track.keys.value(track.keys.indexOf(sums)))
        .anyMatch(subject -> subject != null && mutes.covers(subject, now));
  }
}
