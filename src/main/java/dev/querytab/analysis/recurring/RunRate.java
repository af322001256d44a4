package dev.querytab.analysis.recurring;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * The days on which some work was seen at its usual level, and how its cost on them becomes a
 * month's. Its days are spells of 24 hours, counted back from the end of the data.
 *
 * @param counted a bit for each day whose runs count, the lowest for the newest
 * @param outdated likewise for the days before it began or shrank; all of them if it has stopped
 * @param days what their cost is divided by
 * @param recurring whether it has run on enough days to be expected again
 * @param incidents how many days are left out for costing far more than is usual
 */
public record RunRate(
    int counted, int outdated, double days, boolean recurring, int activeHours, int incidents) {
  public static final int MONTH = 30;
  public static final int WEEK = 7;

  /** What has happened on fewer days than this is not expected again. */
  public static final int RECURRING_DAYS = 4;

  /** Of work that recurred, and no longer runs. */
  static final RunRate STOPPED = new RunRate(0, -1, MONTH, false, 0, 0);

  /** The bit for the day that a time falls on. */
  public static int dayBit(Instant at, Instant end) {
    return 1 << ((end.getEpochSecond() - 1 - at.getEpochSecond()) / TimeUnit.DAYS.toSeconds(1));
  }

  /**
   * Whether something that happened on these of its days is a habit: it did on enough of them, and
   * has not been absent from over a week's worth since.
   */
  public boolean isHabit(int dayBits) {
    int own = dayBits & counted;
    int since = Integer.bitCount(counted & (Integer.lowestOneBit(own) - 1));
    return Integer.bitCount(own) >= RECURRING_DAYS && since <= WEEK;
  }

  public int activeDays() {
    return Integer.bitCount(counted);
  }

  public BigDecimal monthly(BigDecimal amount) {
    return days == MONTH
        ? amount
        : amount
            .multiply(BigDecimal.valueOf(MONTH))
            .divide(BigDecimal.valueOf(days), MathContext.DECIMAL64);
  }

  /** Reads on from "12 runs". */
  public String seen() {
    return days == MONTH ? "in the last 30 days" : "in " + Formats.decimal(days) + " days";
  }

  /** Ends a sum; empty if nothing is scaled. */
  public String scaling() {
    return days == MONTH ? "" : " × 30/" + Formats.decimal(days) + " days";
  }
}
