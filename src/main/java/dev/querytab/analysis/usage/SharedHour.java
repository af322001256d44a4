package dev.querytab.analysis.usage;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The bill of one pool's hour, divided between the jobs of its reservations and idle capacity. */
public final class SharedHour {
  private static final double MS = 1000;

  private final PoolHour bill;
  private final double[] usedMs;
  private final double[] jobsCost;
  private final long unused;

  /** By reservation, and last for committed slots that none holds. */
  private final double[] idleCost;

  /**
   * A reservation's jobs pay for the slots that they used of its own, then for idle ones that they
   * borrowed.
   */
  SharedHour(PoolHour bill, double[] usedMs) {
    this.bill = bill;
    this.usedMs = usedMs;
    int count = usedMs.length;
    jobsCost = new double[count];
    idleCost = new double[count + 1];
    double[] borrowedMs = new double[count];
    double idleMs = bill.slotSeconds() * MS;
    idleCost[count] = (double) bill.cost();
    for (int index = 0; index < count; index++) {
      double heldMs = bill.reservations().get(index).slotSeconds() * MS;
      double cost = bill.costOf(bill.reservations().get(index));
      double ownMs = Math.min(usedMs[index], heldMs);
      jobsCost[index] = ownMs == 0 ? 0 : cost * ownMs / heldMs;
      idleCost[index] = cost - jobsCost[index];
      idleCost[count] -= cost;
      borrowedMs[index] = usedMs[index] - ownMs;
      idleMs -= ownMs;
    }
    double borrowed = Arrays.stream(borrowedMs).sum();
    if (borrowed > 0 && idleMs > 0) {
      double lent = Math.min(1, borrowed / idleMs);
      double lentCost = Arrays.stream(idleCost).sum() * lent;
      Arrays.setAll(jobsCost, index -> jobsCost[index] + lentCost * borrowedMs[index] / borrowed);
      Arrays.setAll(idleCost, index -> idleCost[index] * (1 - lent));
    }
    unused = idle();
  }

  /**
   * Hands the idle cost of one pool's day to that day's jobs by slot time: each reservation's to
   * its own, and the rest to all. A day without jobs stays idle.
   */
  static void spread(List<SharedHour> day) {
    Map<String, Double> usedBy = new HashMap<>();
    Map<String, Double> ownIdle = new HashMap<>();
    for (SharedHour hour : day) {
      for (int index = 0; index < hour.usedMs.length; index++) {
        usedBy.merge(hour.id(index), hour.usedMs[index], Double::sum);
        ownIdle.merge(hour.id(index), hour.idleCost[index], Double::sum);
      }
    }
    double allUsed = usedBy.values().stream().mapToDouble(Double::doubleValue).sum();
    if (allUsed == 0) {
      return;
    }
    ownIdle.replaceAll((id, idle) -> usedBy.getOrDefault(id, 0.0) > 0 ? idle : 0);
    double common =
        day.stream().mapToDouble(hour -> Arrays.stream(hour.idleCost).sum()).sum()
            - ownIdle.values().stream().mapToDouble(Double::doubleValue).sum();
    for (SharedHour hour : day) {
      for (int index = 0; index < hour.usedMs.length; index++) {
        if (hour.usedMs[index] > 0) {
          double own =
              ownIdle.getOrDefault(hour.id(index), 0.0) / usedBy.getOrDefault(hour.id(index), 1.0);
          hour.jobsCost[index] += hour.usedMs[index] * (own + common / allUsed);
        }
      }
      Arrays.fill(hour.idleCost, 0);
    }
  }

  String id(int reservation) {
    return bill.reservations().get(reservation).id();
  }

  public PoolHour bill() {
    return bill;
  }

  /** Of the reservation at this place in the bill's list. */
  public double usedMs(int reservation) {
    return usedMs[reservation];
  }

  public double usedMs() {
    return Arrays.stream(usedMs).sum();
  }

  /** The charge for each slot millisecond of a reservation's jobs. */
  double rate(int reservation) {
    return usedMs[reservation] == 0 ? 0 : jobsCost[reservation] / usedMs[reservation];
  }

  /** The charge that no job bears. */
  long idle() {
    return Math.round(Arrays.stream(idleCost).sum());
  }

  /** The charge for slots that no job used, even if it is spread over the jobs. */
  public long unused() {
    return unused;
  }
}
