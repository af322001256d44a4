package dev.querytab.analysis.usage;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The summed measures of some jobs of one kind.
 *
 * @param capacityCharge their share of the capacity bill, which may come without any job
 */
public record JobSums(JobKind kind, long jobs, long bytes, long slotMs, long capacityCharge) {
  /** The select list of the measures, as {@link ReadSession#sums} reads them. */
  public static final String COLUMNS =
      Stream.of("jobs", "bytes", "slot_ms", "charge")
          .map(column -> "CAST(coalesce(sum(%s), 0) AS BIGINT) AS %s".formatted(column, column))
          .collect(Collectors.joining(", "));

  public BillingClass billing() {
    return kind.billing();
  }

  /** For ranking and drawing. A figure to quote comes from a {@link CostAccumulator}. */
  public double roughCost() {
    return billing().roughCost(bytes, slotMs, capacityCharge);
  }

  /** Keeps this one's kind. */
  public JobSums plus(JobSums other) {
    return new JobSums(
        kind,
        jobs + other.jobs,
        Math.addExact(bytes, other.bytes),
        Math.addExact(slotMs, other.slotMs),
        Math.addExact(capacityCharge, other.capacityCharge));
  }

  JobSums minus(JobSums other) {
    return plus(new JobSums(kind, -other.jobs, -other.bytes, -other.slotMs, -other.capacityCharge));
  }
}
