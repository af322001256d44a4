package dev.querytab.evidence;

import dev.querytab.ledger.Formats;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;

/**
 * The stretch of time over which some work was seen, and how its cost there becomes a month's.
 *
 * @param days what the cost is divided by, to a tenth
 * @param recurring whether it has run on enough days to be expected again
 */
public record Pace(Instant from, double days, boolean recurring, int activeDays, int activeHours) {
  public static final int MONTH = 30;
  public static final int WEEK = 7;

  public BigDecimal monthly(BigDecimal amount) {
    return days == MONTH
        ? amount
        : amount
            .multiply(BigDecimal.valueOf(MONTH))
            .divide(BigDecimal.valueOf(days), MathContext.DECIMAL64);
  }

  /** Reads on from "12 runs". */
  public String seen() {
    return "in the last " + Formats.decimal(days) + " days";
  }

  /** Ends a sum; empty if nothing is scaled. */
  public String scaling() {
    return days == MONTH ? "" : " × 30/" + Formats.decimal(days) + " days";
  }
}
