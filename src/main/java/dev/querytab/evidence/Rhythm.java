package dev.querytab.evidence;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When some work ran, gathered from its cells in order of time. */
final class Rhythm {
  private static final long HOUR = 3600;
  private static final long DAY = 24 * HOUR;
  private static final int RECURRING_DAYS = 4;

  /** Work that runs this often shows a change within a week. */
  private static final int FREQUENT_DAYS = 10;

  private static final class Counts {
    int days;
    int hours;
    double cost;
    private long day = -1;
    private long hour = -1;

    void add(long second, double roughCost) {
      days += second / DAY == day ? 0 : 1;
      hours += second / HOUR == hour ? 0 : 1;
      day = second / DAY;
      hour = second / HOUR;
      cost += roughCost;
    }
  }

  private final Counts month = new Counts();
  private final Counts week = new Counts();
  private long first = -1;
  private long last;
  private long longestGap;

  void add(Instant at, boolean inLastWeek, double roughCost) {
    long second = at.getEpochSecond();
    if (first < 0) {
      first = second;
    } else {
      longestGap = Math.max(longestGap, second - last);
    }
    last = second;
    month.add(second, roughCost);
    if (inLastWeek) {
      week.add(second, roughCost);
    }
  }

  /** Null if the work has stopped. */
  @Nullable Pace pace(Instant end) {
    long silence = end.getEpochSecond() - last;
    Instant monthAgo = end.minus(Duration.ofDays(Pace.MONTH));
    if (month.days < RECURRING_DAYS) {
      return first < 0 || silence > Pace.WEEK * DAY
          ? null
          : new Pace(monthAgo, Pace.MONTH, false, month.days, month.hours);
    }
    // Under a week, its gaps may not yet include a weekend.
    if (silence
        > Math.max(2 * longestGap, last - first >= Pace.WEEK * DAY ? DAY : RECURRING_DAYS * DAY)) {
      return null;
    }
    // Each run pays for the time up to the next, so the last one's time counts too.
    long span = Math.max(end.getEpochSecond(), last + longestGap) - first;
    double days = Math.min(Pace.MONTH, Math.max(Pace.WEEK, Math.round(10.0 * span / DAY) / 10.0));
    boolean hasHalved =
        month.days >= FREQUENT_DAYS && week.cost / Pace.WEEK < month.cost / days / 2;
    return hasHalved
        ? new Pace(end.minus(Duration.ofDays(Pace.WEEK)), Pace.WEEK, true, week.days, week.hours)
        : new Pace(monthAgo, days, true, month.days, month.hours);
  }
}
