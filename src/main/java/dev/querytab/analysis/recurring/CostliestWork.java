package dev.querytab.analysis.recurring;

import dev.querytab.analysis.usage.Usage;
import java.util.List;

/**
 * The work that is still being run, or on a large estate the costliest of it.
 *
 * @param work costliest first
 * @param roughMonthly of all the work, whether left out or not
 * @param anyUnpriced whether any work, left out or not, keeps having runs of unknown cost
 * @param leftOut how many pieces of work are over the limits
 * @param recurringLeftOut how many of those recur
 * @param rest the month's jobs that are no part of {@code work}
 */
public record CostliestWork(
    List<RecurringWork> work,
    double roughMonthly,
    boolean anyUnpriced,
    long leftOut,
    long recurringLeftOut,
    Usage rest) {
  /** How much is read into memory: pieces of work that recur, other pieces, and job groups. */
  public record Limits(int recurring, int others, int groups) {
    public static final Limits USUAL = new Limits(10_000, 5_000, 100_000);
  }
}
