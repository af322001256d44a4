package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import dev.querytab.store.Sql;
import dev.querytab.store.capacity.StoredCommitments;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Rebuilds Google's charges for slots from the history of reservations and commitments. */
final class PoolHours {
  private static final int MINUTES = 60;

  /** Commitments seldom change, so a reading of them is trusted this long. */
  private static final Duration COMMITMENTS_VALID_FOR = Duration.ofDays(2);

  final List<PoolHour> hours = new ArrayList<>();

  /** Sentences on the pools that could not be priced. */
  final Set<String> problems = new TreeSet<>();

  private final StoreSummary summary;

  PoolHours(Handle handle, StoreSummary summary, Range<Instant> time) {
    this.summary = summary;
    Map<SlotPool, List<ReservationPeriod>> periods =
        handle
            .createQuery(Sql.file("analysis/usage/periods"))
            .bind("start", time.lowerEndpoint())
            .bind("end", time.upperEndpoint())
            .mapTo(ReservationPeriod.class)
            .collect(
                Collectors.groupingBy(
                    period ->
                        new SlotPool(period.adminProject(), period.location(), period.edition())));
    List<CommitmentChange> changes = StoredCommitments.all(handle);
    Set<SlotPool> pools = new TreeSet<>(Comparator.comparing(SlotPool::toString));
    pools.addAll(periods.keySet());
    changes.forEach(change -> pools.add(poolOf(change)));
    for (SlotPool pool : pools) {
      addPool(pool, periods.getOrDefault(pool, List.of()), commitments(changes, pool), time);
    }
  }

  private static SlotPool poolOf(CommitmentChange change) {
    return new SlotPool(change.adminProject(), change.location(), change.edition());
  }

  /** A pool's committed slots by plan, from each change on. */
  private static NavigableMap<Instant, Map<String, Long>> commitments(
      List<CommitmentChange> changes, SlotPool pool) {
    NavigableMap<Instant, Map<String, Long>> states = new TreeMap<>(Map.of(Instant.MIN, Map.of()));
    Map<String, CommitmentChange> latest = new HashMap<>();
    for (CommitmentChange change : changes) {
      if (change.adminProject().equals(pool.adminProject())
          && change.location().equals(pool.location())) {
        latest.put(change.id(), change);
        states.put(
            change.at(),
            latest.values().stream()
                .filter(each -> each.edition() == pool.edition() && each.slots() > 0)
                .collect(
                    Collectors.groupingBy(
                        CommitmentChange::plan, Collectors.summingLong(CommitmentChange::slots))));
      }
    }
    return states;
  }

  private RangeSet<Instant> known(CapacityRange.Kind kind, SlotPool pool, Duration extension) {
    return summary.collected(kind, pool.adminProject(), pool.location(), extension);
  }

  private void addPool(
      SlotPool pool,
      List<ReservationPeriod> periods,
      NavigableMap<Instant, Map<String, Long>> commitments,
      Range<Instant> time) {
    Map<Long, List<ReservationPeriod>> byHour =
        periods.stream()
            .collect(
                Collectors.groupingBy(period -> period.from().getEpochSecond() / PoolHour.SECONDS));
    RangeSet<Instant> commitmentsKnown =
        known(CapacityRange.Kind.COMMITMENTS, pool, COMMITMENTS_VALID_FOR);
    RangeSet<Instant> reservationsKnown =
        known(CapacityRange.Kind.RESERVATIONS, pool, Duration.ZERO).subRangeSet(time);
    long lastHour = -1;
    for (Range<Instant> range : reservationsKnown.asRanges()) {
      for (long hour =
              Math.max(lastHour + 1, range.lowerEndpoint().getEpochSecond() / PoolHour.SECONDS);
          hour * PoolHour.SECONDS < range.upperEndpoint().getEpochSecond();
          hour++) {
        Range<Instant> known =
            reservationsKnown
                .subRangeSet(
                    Range.closedOpen(
                        Instant.ofEpochSecond(hour * PoolHour.SECONDS),
                        Instant.ofEpochSecond((hour + 1) * PoolHour.SECONDS)))
                .span();
        addHour(
            pool,
            hour,
            known,
            byHour.getOrDefault(hour, List.of()),
            commitments,
            pool.edition() == Edition.STANDARD || commitmentsKnown.intersects(known));
        lastHour = hour;
      }
    }
  }

  private void addHour(
      SlotPool pool,
      long hour,
      Range<Instant> known,
      List<ReservationPeriod> periods,
      NavigableMap<Instant, Map<String, Long>> commitments,
      boolean commitmentsKnown) {
    long[] baseline = new long[MINUTES];
    Map<String, PoolHour.Reservation> reservations = new TreeMap<>();
    for (ReservationPeriod period : periods) {
      int first = (int) (period.from().getEpochSecond() % PoolHour.SECONDS / 60);
      IntStream.range(first, Math.min(MINUTES, first + period.minutes()))
          .forEach(minute -> baseline[minute] += period.baselineSlots());
      reservations.merge(
          period.reservation(),
          new PoolHour.Reservation(
              period.reservation(),
              period.baselineSlots() * period.minutes() * 60,
              period.autoscaleSlotSeconds(),
              period.baselineSlots(),
              period.maxSlots()),
          (earlier, later) ->
              new PoolHour.Reservation(
                  later.id(),
                  earlier.baselineSlotSeconds() + later.baselineSlotSeconds(),
                  earlier.autoscaleSlotSeconds() + later.autoscaleSlotSeconds(),
                  later.baselineSlots(),
                  later.maxSlots()));
    }
    Map<String, Long> committed = new TreeMap<>();
    long beyondCommitments = 0;
    for (int minute = 0; minute < MINUTES; minute++) {
      Instant at = Instant.ofEpochSecond(hour * PoolHour.SECONDS + minute * 60L);
      Map<String, Long> plans =
          known.contains(at) ? commitments.floorEntry(at).getValue() : Map.of();
      long uncovered = baseline[minute];
      for (Map.Entry<String, Long> plan : plans.entrySet()) {
        committed.merge(plan.getKey(), plan.getValue() * 60, Long::sum);
        uncovered -= plan.getValue();
      }
      beyondCommitments += Math.max(0, uncovered) * 60;
    }
    if (reservations.isEmpty() && committed.isEmpty()) {
      return;
    }
    Pricing prices =
        summary
            .rateTable()
            .pricing()
            .on(LocalDate.ofInstant(known.lowerEndpoint(), Period.INVOICE_ZONE));
    long autoscaled =
        reservations.values().stream().mapToLong(PoolHour.Reservation::autoscaleSlotSeconds).sum();
    Sku payAsYouGo = Sku.slotHour(pool.edition());
    Optional<Long> baselineCost = charge(prices, pool, payAsYouGo, "", beyondCommitments);
    Optional<Long> autoscaleCost = charge(prices, pool, payAsYouGo, "", autoscaled);
    List<Optional<Long>> planCosts = new ArrayList<>();
    committed.forEach(
        (plan, slotSeconds) ->
            planCosts.add(
                charge(prices, pool, Sku.committed(pool.edition(), plan), plan, slotSeconds)));
    if (baselineCost.isEmpty()
        || autoscaleCost.isEmpty()
        || planCosts.contains(Optional.<Long>empty())) {
      return;
    }
    hours.add(
        new PoolHour(
            pool,
            hour,
            known,
            commitmentsKnown ? RateTable.Share.BILLED : RateTable.Share.BILLED_WITHOUT_COMMITMENTS,
            List.copyOf(reservations.values()),
            committed.values().stream().mapToLong(Long::longValue).sum(),
            beyondCommitments,
            autoscaled,
            planCosts.stream().mapToLong(Optional::orElseThrow).sum(),
            baselineCost.get(),
            autoscaleCost.get(),
            prices.capacityCharge(pool.location(), payAsYouGo, PoolHour.SECONDS).orElseThrow()
                / (PoolHour.SECONDS * 1000.0)));
  }

  /** Empty, with the problem noted, if there is no price. */
  private Optional<Long> charge(
      Pricing prices, SlotPool pool, @Nullable Sku sku, String plan, long slotSeconds) {
    Optional<Long> charge =
        sku == null ? Optional.empty() : prices.capacityCharge(pool.location(), sku, slotSeconds);
    if (charge.isEmpty()) {
      String reason =
          sku == null
              ? "we have no price for its " + plan + " commitment"
              : "it has no price. Set " + sku.setting(pool.location());
      problems.add(
          "The capacity bill of %s in %s is unknown for some of the time: %s."
              .formatted(pool.adminProject(), Location.display(pool.location()), reason));
    }
    return charge;
  }
}
