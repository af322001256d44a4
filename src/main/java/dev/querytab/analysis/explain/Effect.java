package dev.querytab.analysis.explain;

import com.google.common.primitives.Doubles;

/**
 * A part of a change in cost, with what chance alone would make of it.
 *
 * @param base the cost that it is a change of
 */
record Effect(double amount, double base, double variance) {
  private static final double MIN_DEVIATIONS = 3.5;
  private static final double MIN_SHARE = 0.03;

  /** An effect that is there at all is taken to be at least this share. */
  private static final double EXPECTED_SHARE = 0.05;

  /** No one member outvotes several others, however steady it is. */
  private static final double MAX_EVIDENCE = 3;

  boolean standsOut() {
    return amount * amount > MIN_DEVIATIONS * MIN_DEVIATIONS * variance
        && Math.abs(amount) > MIN_SHARE * base;
  }

  /** The log odds that this changed with a group that changed by a share, against not at all. */
  double evidenceFor(double share) {
    // A table may be most of what one reader reads, and a small part for another.
    double alike = oddsOf(Math.copySign(Math.max(EXPECTED_SHARE, 0.6 * Math.abs(share)), share));
    double slight =
        oddsOf(Math.copySign(Math.max(EXPECTED_SHARE, 0.1 * Math.abs(share)), share)) - 1;
    return Doubles.constrainToRange(Math.max(alike, slight), -MAX_EVIDENCE, MAX_EVIDENCE);
  }

  private double oddsOf(double share) {
    double expected = share * base;
    return expected == 0
        ? 0
        : (amount - expected / 2) * expected / Math.max(variance, Math.pow(base / 100, 2));
  }
}
