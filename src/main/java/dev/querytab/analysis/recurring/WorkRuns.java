package dev.querytab.analysis.recurring;

import dev.querytab.analysis.usage.JobSums;
import java.util.List;

/**
 * One piece of work in the last 30 days, known only by its number in {@link WorkIds} and its sums.
 *
 * @param runs in order of time
 */
public record WorkRuns(long id, RunRate runRate, List<Run> runs) {
  /** The day is a {@link RunRate#dayBit}. */
  public record Run(int day, JobSums sums) {}

  boolean hasStopped() {
    return runRate.countedDays() == 0;
  }

  double roughMonthly() {
    double cost = 0;
    for (Run run : runs) {
      cost += (run.day & runRate.countedDays()) == 0 ? 0 : run.sums.roughCost();
    }
    return cost * RunRate.MONTH / runRate.days();
  }

  boolean isRegularlyUnpriced() {
    int days = 0;
    for (Run run : runs) {
      days |= run.sums.billing().unpriced() ? run.day : 0;
    }
    return runRate.isRegular(days);
  }
}
