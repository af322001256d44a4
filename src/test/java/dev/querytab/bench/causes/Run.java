package dev.querytab.bench.causes;

import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One invocation of a workload, with the benchmark's own arithmetic for its cost.
 *
 * @param day counted from the company's first
 * @param ciSchema null in production
 */
record Run(
    Workload workload,
    UUID id,
    int day,
    int second,
    @Nullable String ciSchema,
    Outcome outcome,
    boolean reserved,
    List<Step> steps) {
  static final double SLOT_NOISE = 0.1;

  // The list prices in the US, on demand and for Enterprise slots.
  private static final double DOLLARS_PER_MIB = 6.25 / (1 << 20);
  private static final double DOLLARS_PER_SLOT_MS = 0.06 / 3_600_000;

  enum Outcome {
    DONE,
    CACHE_HIT,
    FAILED
  }

  /**
   * One job.
   *
   * @param dollars on demand, before rounding to what BigQuery bills
   * @param slotLuck its slot time, over the usual for so many bytes
   */
  record Step(Statement statement, double dollars, double slotLuck) {
    Step times(double factor) {
      return new Step(statement, dollars * factor, slotLuck);
    }

    Step withColumn(String column) {
      return new Step(statement.withColumn(column), dollars, slotLuck);
    }
  }

  long mebibytes(Step step) {
    return outcome == Outcome.DONE ? Math.max(10, Math.round(step.dollars / DOLLARS_PER_MIB)) : 0;
  }

  long slotMs(Step step) {
    return Math.round(
        mebibytes(step)
            * DOLLARS_PER_MIB
            * workload.slotCostRatio()
            * step.slotLuck
            / DOLLARS_PER_SLOT_MS);
  }

  double cost() {
    return steps.stream()
        .mapToDouble(
            step ->
                reserved ? slotMs(step) * DOLLARS_PER_SLOT_MS : mebibytes(step) * DOLLARS_PER_MIB)
        .sum();
  }

  static double cost(List<Run> runs) {
    return runs.stream().mapToDouble(Run::cost).sum();
  }

  /** Whether a schedule says that it is due, so that one could know of it without seeing it. */
  boolean isDue() {
    return workload.isScheduled() && ciSchema == null;
  }

  Run withSteps(UnaryOperator<Step> change) {
    return new Run(
        workload,
        id,
        day,
        second,
        ciSchema,
        outcome,
        reserved,
        steps.stream().map(change).toList());
  }

  Run inReservation() {
    return new Run(workload, id, day, second, ciSchema, outcome, true, steps);
  }
}
