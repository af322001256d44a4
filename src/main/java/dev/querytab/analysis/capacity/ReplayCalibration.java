package dev.querytab.analysis.capacity;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.PoolHour;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.SharedHour;
import dev.querytab.analysis.usage.SlotPool;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A current reservation's real bill beside our replay of its own jobs under its own settings, over
 * the hours since those last changed. Whether it has fluid scaling is not known, so both replays
 * are given.
 */
public record ReplayCalibration(
    String reservation,
    SlotPool pool,
    long baseline,
    long maxSlots,
    int hours,
    BigDecimal baselineCost,
    BigDecimal billed,
    BigDecimal replayed,
    BigDecimal replayedFluid) {
  static List<ReplayCalibration> of(
      ReadSession session, ReplayWindow stretch, List<String> projects) {
    Map<String, List<PoolHour>> byReservation = new TreeMap<>();
    CapacityBill.of(session).hours().stream()
        .map(SharedHour::bill)
        .filter(
            hour ->
                hour.pool().location().equals(stretch.location())
                    && stretch.covered().times().encloses(hour.known()))
        .sorted(Comparator.comparingLong(PoolHour::hour))
        .forEach(
            hour ->
                hour.reservations()
                    .forEach(
                        reservation ->
                            byReservation
                                .computeIfAbsent(reservation.id(), id -> new ArrayList<>())
                                .add(hour)));
    Instant lately = stretch.covered().times().span().upperEndpoint().minus(Duration.ofDays(2));
    return byReservation.entrySet().stream()
        .filter(entry -> last(entry.getValue()).start().isAfter(lately))
        .flatMap(
            entry ->
                of(session, stretch.location(), projects, entry.getKey(), entry.getValue())
                    .stream())
        .toList();
  }

  private static Optional<ReplayCalibration> of(
      ReadSession session, String location, List<String> projects, String id, List<PoolHour> all) {
    Function<PoolHour, PoolHour.Reservation> own =
        hour ->
            hour.reservations().stream()
                .filter(reservation -> reservation.id().equals(id))
                .findFirst()
                .orElseThrow();
    PoolHour last = last(all);
    PoolHour.Reservation now = own.apply(last);
    int first = all.size() - 1;
    while (first > 0
        && all.get(first - 1).hour() == all.get(first).hour() - 1
        && own.apply(all.get(first - 1)).baselineSlots() == now.baselineSlots()
        && own.apply(all.get(first - 1)).maxSlots() == now.maxSlots()) {
      first--;
    }
    List<PoolHour> hours = all.subList(first, all.size());
    long max = now.maxSlots() / AutoscalerReplay.STEP * AutoscalerReplay.STEP;
    Pricing pricing = session.pricing();
    Sku sku = Sku.slotHour(last.pool().edition());
    if (max == 0
        || max > ReservationSetup.MOST_SLOTS
        || pricing.charge(location, sku, 0).isEmpty()) {
      return Optional.empty();
    }
    Range<Instant> time =
        Range.closedOpen(hours.get(0).known().lowerEndpoint(), last.known().upperEndpoint());
    SlotDemand demand =
        new SlotDemand(
            new ReplayedJobs(session, location, ImmutableRangeSet.of(time), FixReductions.NONE));
    demand.add(projects, id);
    AutoscalerReplay replay = demand.replay(max);
    long billed =
        Math.round(hours.stream().mapToDouble(hour -> hour.costOf(own.apply(hour))).sum());
    long baselineCost =
        billed
            - hours.stream()
                .mapToLong(
                    hour ->
                        Math.round(
                            (double) hour.autoscaleCost()
                                * own.apply(hour).autoscaleSlotSeconds()
                                / Math.max(1, hour.autoscaleSlotSeconds())))
                .sum();
    Function<Boolean, BigDecimal> replayed =
        fluid ->
            pricing.moneyOfCharge(
                baselineCost
                    + pricing
                        .charge(
                            location, sku, replay.autoscaledSlotSeconds(now.baselineSlots(), fluid))
                        .orElseThrow());
    return Optional.of(
        new ReplayCalibration(
            id,
            last.pool(),
            now.baselineSlots(),
            now.maxSlots(),
            hours.size(),
            pricing.moneyOfCharge(baselineCost),
            pricing.moneyOfCharge(billed),
            replayed.apply(false),
            replayed.apply(true)));
  }

  /**
   * Of the nearer replay, as a share of what was billed for autoscaling. Null if nothing was: a
   * baseline tests no replay.
   */
  public @Nullable Double error() {
    BigDecimal nearer =
        replayed.subtract(billed).abs().compareTo(replayedFluid.subtract(billed).abs()) <= 0
            ? replayed
            : replayedFluid;
    double autoscaled = billed.subtract(baselineCost).doubleValue();
    return autoscaled == 0 ? null : nearer.subtract(billed).doubleValue() / autoscaled;
  }

  private static PoolHour last(List<PoolHour> hours) {
    return hours.get(hours.size() - 1);
  }
}
