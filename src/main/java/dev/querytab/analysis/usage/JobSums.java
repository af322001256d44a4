package dev.querytab.analysis.usage;

/**
 * The summed measures of some jobs of one group.
 *
 * @param groupId for this package alone; other code asks a {@link Grouping}
 * @param billing the group's, repeated here to spare tight loops a memory access
 * @param capacityCharge their share of the capacity bill, which may come without any job
 */
public record JobSums(
    int groupId,
    JobGroup group,
    BillingClass billing,
    long jobs,
    long bytes,
    long slotMs,
    long capacityCharge) {

  /** For ranking and drawing. A figure to quote comes from a {@link CostAccumulator}. */
  public double roughCost() {
    return billing.roughCost(bytes, slotMs, capacityCharge);
  }

  /** Keeps this one's group. */
  public JobSums plus(JobSums other) {
    return new JobSums(
        groupId,
        group,
        billing,
        jobs + other.jobs,
        Math.addExact(bytes, other.bytes),
        Math.addExact(slotMs, other.slotMs),
        Math.addExact(capacityCharge, other.capacityCharge));
  }
}
