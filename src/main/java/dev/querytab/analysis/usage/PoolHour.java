package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import java.time.Instant;
import java.util.List;

/**
 * What Google bills a pool for one hour, or for the part of it that is collected. Costs are in the
 * charge units of {@link Pricing}.
 *
 * @param hour counted from 1970
 * @param known the part of the hour that is collected
 * @param committedSlotSeconds whether or not a reservation holds them
 * @param baselineSlotSeconds beyond the commitments, so at the pay-as-you-go price
 * @param listRate the pay-as-you-go price of a slot millisecond
 */
public record PoolHour(
    SlotPool pool,
    long hour,
    Range<Instant> known,
    RateTable.Share share,
    List<Reservation> reservations,
    long committedSlotSeconds,
    long baselineSlotSeconds,
    long autoscaleSlotSeconds,
    long committedCost,
    long baselineCost,
    long autoscaleCost,
    double listRate) {
  static final long SECONDS = 3600;

  /**
   * One reservation in that hour.
   *
   * @param id in lower case
   */
  public record Reservation(
      String id,
      long baselineSlotSeconds,
      long autoscaleSlotSeconds,
      long baselineSlots,
      long maxSlots) {
    public long slotSeconds() {
      return baselineSlotSeconds + autoscaleSlotSeconds;
    }
  }

  public Instant start() {
    return Instant.ofEpochSecond(hour * SECONDS);
  }

  public long slotSeconds() {
    return committedSlotSeconds + baselineSlotSeconds + autoscaleSlotSeconds;
  }

  public long cost() {
    return committedCost + baselineCost + autoscaleCost;
  }

  /**
   * Commitments belong to the pool, so every baseline pays the same blend of them and of pay as you
   * go.
   */
  public double costOf(Reservation reservation) {
    return (reservation.baselineSlotSeconds() == 0
            ? 0
            : (double) (committedCost + baselineCost)
                * reservation.baselineSlotSeconds()
                / (committedSlotSeconds + baselineSlotSeconds))
        + (reservation.autoscaleSlotSeconds() == 0
            ? 0
            : (double) autoscaleCost * reservation.autoscaleSlotSeconds() / autoscaleSlotSeconds);
  }
}
