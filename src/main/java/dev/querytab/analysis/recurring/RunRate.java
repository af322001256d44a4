package dev.querytab.analysis.recurring;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * Which of the last 30 days are typical of a piece of work, and how to scale its cost on them to a
 * month. A day here is 24 hours, counted back from the end of the data. A set of days is an int
 * with a bit for each, the lowest for the newest.
 *
 * @param countedDays the days whose runs count
 * @param outdatedDays the days before the work began or shrank; all days if it has stopped
 * @param days the length of time that the counted runs stand for
 * @param recurring whether the work has run on enough days to be expected again
 * @param activeHours the hours of the counted days in which it ran
 * @param incidents how many days are left out for costing far more than usual
 */
public record RunRate(
    int countedDays,
    int outdatedDays,
    double days,
    boolean recurring,
    int activeHours,
    int incidents) {
  public static final int MONTH = 30;
  public static final int WEEK = 7;

  /** What has happened on fewer days than this is not expected again. */
  public static final int RECURRING_DAYS = 4;

  /** The run rate of work that used to recur, and no longer runs. */
  static final RunRate STOPPED = new RunRate(0, -1, MONTH, false, 0, 0);

  /** The bit for the day that a time falls on. */
  public static int dayBit(Instant at, Instant end) {
    return 1 << ((end.getEpochSecond() - 1 - at.getEpochSecond()) / TimeUnit.DAYS.toSeconds(1));
  }

  /**
   * Whether something that happened on these days is regular: it happened on enough of the counted
   * days, and at most seven counted days have passed since.
   */
  public boolean isRegular(int dayBits) {
    int own = dayBits & countedDays;
    int since = Integer.bitCount(countedDays & (Integer.lowestOneBit(own) - 1));
    return Integer.bitCount(own) >= RECURRING_DAYS && since <= WEEK;
  }

  public int activeDays() {
    return Integer.bitCount(countedDays);
  }

  public BigDecimal monthly(BigDecimal amount) {
    return days == MONTH
        ? amount
        : amount
            .multiply(BigDecimal.valueOf(MONTH))
            .divide(BigDecimal.valueOf(days), MathContext.DECIMAL64);
  }

  /** The time that the runs were seen in, to follow words such as "12 runs". */
  public String periodPhrase() {
    return days == MONTH ? "in the last 30 days" : "in " + Formats.decimal(days) + " days";
  }

  /** The scaling to a month, to end a line of arithmetic; empty if there is none. */
  public String scalingPhrase() {
    return days == MONTH ? "" : " × 30/" + Formats.decimal(days) + " days";
  }
}
