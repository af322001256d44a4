package dev.querytab.analysis.workloads;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/**
 * A time during which a workload ran one query. Its days are counted among those on which the
 * workload ran, so a pause or a gap in the data changes nothing.
 *
 * @param days on how many of them it ran
 * @param longestGap the most days in a row on which it did not
 * @param longestStint the most days in a row on which it did
 */
record QueryLife(
    String fingerprint,
    String statementType,
    Instant first,
    Instant last,
    int firstDay,
    int lastDay,
    int days,
    long runs,
    int longestGap,
    int longestStint) {

  /** Weekdays are enough, and every other day is not. */
  private static final double STEADY_SHARE = 0.6;

  /** Joins an unbroken stint to its next day, or a life to a later stint. */
  QueryLife until(QueryLife later) {
    return new QueryLife(
        fingerprint,
        statementType,
        first,
        later.last,
        firstDay,
        later.lastDay,
        days + later.days,
        runs + later.runs,
        Math.max(Math.max(longestGap, later.longestGap), later.firstDay - lastDay - 1),
        longestGap == 0 && later.firstDay == lastDay + 1
            ? days + later.days
            : Math.max(longestStint, later.longestStint));
  }

  boolean isSteady() {
    return days >= STEADY_SHARE * (lastDay - firstDay + 1);
  }

  /** The mean time between its runs. If it is steady, days off do not stretch that past a day. */
  Duration interval() {
    Duration day = Duration.ofDays(1);
    Duration mean =
        last.isAfter(first) && runs > 1 ? Duration.between(first, last).dividedBy(runs - 1) : day;
    return isSteady() ? Comparators.min(mean, day) : mean;
  }
}
