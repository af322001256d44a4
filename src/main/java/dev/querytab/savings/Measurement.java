package dev.querytab.savings;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Spend on either side of a fix, each as a month's.
 *
 * @param lately at the pace of the last week alone
 * @param savedSoFar over the days measured
 */
public record Measurement(
    BigDecimal before, BigDecimal after, BigDecimal lately, BigDecimal savedSoFar, int days) {
  /** A quarter off is more than the drift of most work. */
  private static final BigDecimal LEAST_SHARE = new BigDecimal("0.25");

  public BigDecimal monthlySaving() {
    return before.subtract(after);
  }

  /** Whether the last week bears out half of the promise, or where there was none, a clear fall. */
  public boolean holds(@Nullable BigDecimal promised) {
    BigDecimal needed =
        promised == null
            ? before.multiply(LEAST_SHARE)
            : promised.min(before).divide(BigDecimal.valueOf(2));
    return before.subtract(lately).compareTo(needed) >= 0;
  }
}
