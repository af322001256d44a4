package dev.querytab.analysis.recurring;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.CoveredTime;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The usage of the 30 times 24 hours before some time, by default just after the newest job.
 *
 * @param days the calendar days that those hours fall on
 */
public record Last30Days(Instant end, Filter days, Usage usage, StoreSummary summary) {
  public static Last30Days of(ReadSession session, List<Condition> conditions) {
    long quarter = Period.QUARTER.toSeconds();
    Instant end =
        Instant.ofEpochSecond(
            (session.summary().newest().getEpochSecond() / quarter + 1) * quarter);
    return endingAt(end, session, conditions);
  }

  public static Last30Days endingAt(Instant end, ReadSession session, List<Condition> conditions) {
    Instant start = end.minus(Duration.ofDays(RunRate.MONTH));
    ZoneId zone = session.settings().zone();
    Filter days =
        new Filter(
            new Period(
                LocalDate.ofInstant(start, zone),
                LocalDate.ofInstant(end.minusSeconds(1), zone),
                zone),
            conditions);
    return new Last30Days(
        end,
        days,
        session.select(days).within(ImmutableRangeSet.of(Range.closedOpen(start, end))),
        session.summary());
  }

  /** The work that is still being run, costliest first. */
  public List<RecurringWork> recurringWork(Pricing pricing) {
    return new RecurringWorkFinder(this, coveredByPlace()).recurringWork(pricing);
  }

  /**
   * Gives the run rate of the work that a job group belongs to; null for work that never recurred
   * and has not run for a week.
   */
  public Function<JobGroup, @Nullable RunRate> runRates() {
    return new RecurringWorkFinder(this, coveredByPlace())::runRateOf;
  }

  private Function<JobGroup, CoveredTime> coveredByPlace() {
    Map<List<Condition>, CoveredTime> byPlace = new HashMap<>();
    return group -> byPlace.computeIfAbsent(projectAndLocation(group), this::covered);
  }

  /**
   * Jobs are collected by project and location, so these decide whether a group's are all known.
   */
  public static List<Condition> projectAndLocation(JobGroup group) {
    return List.of(
        new Condition(Dimension.Kind.PROJECT.dimension(), group.project()),
        new Condition(Dimension.Kind.LOCATION.dimension(), group.billing().facts().location()));
  }

  /**
   * If imported jobs are too sparse to show what time they cover, all time since the oldest counts.
   */
  private CoveredTime covered(List<Condition> place) {
    Range<Instant> month = Range.closedOpen(end.minus(Duration.ofDays(RunRate.MONTH)), end);
    Coverage coverage = new Coverage(summary.collectedRanges(), new Filter(days.period(), place));
    return new CoveredTime(
        coverage.sparse()
            ? ImmutableRangeSet.of(Range.atLeast(summary.oldest().minus(Period.QUARTER)))
                .subRangeSet(month)
            : coverage.completePart(month, true));
  }
}
