package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.facts.Edition;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Prices setups for one demand, and finds the cheapest that does not slow it much. */
final class ReservationSizer {
  /** A lower maximum is always cheaper, so the search needs a bound on what it costs in time. */
  static final double MOST_SLOWDOWN = 0.1;

  static final int LONGEST_WAIT_SECONDS = 600;

  /** Beyond this share of the work being unknown, a figure would mislead. */
  static final double MOST_UNKNOWN = 0.1;

  private final Pricing pricing;
  private final ReplayWindow stretch;
  private final SlotDemand demand;
  private final ProjectLoad load;
  private final CurrentPricing.Held held;
  private final List<Long> maxima;
  private final Map<Long, AutoscalerReplay> replays = new HashMap<>();

  ReservationSizer(
      Pricing pricing,
      ReplayWindow stretch,
      SlotDemand demand,
      ProjectLoad load,
      CurrentPricing.Held held) {
    this.held = held;
    this.pricing = pricing;
    this.stretch = stretch;
    this.demand = demand;
    this.load = load;
    long peak = demand.peakSlots();
    // 50, 100, 150, 200, 300, 400, 600 and so on.
    this.maxima =
        LongStream.concat(
                LongStream.iterate(AutoscalerReplay.STEP, slots -> slots < peak, slots -> slots * 2)
                    .flatMap(slots -> LongStream.of(slots, slots / 2 * 3)),
                LongStream.of(peak))
            .filter(
                slots ->
                    slots <= peak
                        && slots % AutoscalerReplay.STEP == 0
                        && slots <= ReservationSetup.MOST_SLOTS)
            .distinct()
            .boxed()
            .toList();
  }

  List<Long> maxima() {
    return maxima;
  }

  /** Waits only grow as the maximum falls, so halving finds the lowest that will do. */
  private long lowestMaximum() {
    int low = 0;
    int high = maxima.size() - 1;
    while (low < high) {
      int middle = (low + high) / 2;
      if (isQuickEnough(replay(maxima.get(middle)))) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return maxima.get(low);
  }

  boolean isQuickEnough(long maxSlots) {
    return isQuickEnough(replay(maxSlots));
  }

  private boolean isQuickEnough(AutoscalerReplay replay) {
    return replay.meanWaitSeconds() <= MOST_SLOWDOWN * load.meanRunSeconds()
        && replay.longestWaitSeconds() <= LONGEST_WAIT_SECONDS;
  }

  /**
   * The baseline is the slots already committed. Any more would cost the same as autoscaling, and
   * always be billed.
   */
  PricingOption payAsYouGo(Edition edition, boolean fluid) {
    return under(
        edition,
        fluid,
        edition == Edition.STANDARD
            ? Math.min(lowestMaximum(), ReservationSetup.MOST_STANDARD_SLOTS)
            : lowestMaximum());
  }

  PricingOption under(Edition edition, boolean fluid, long maxSlots) {
    return price(
        new ReservationSetup(
            edition, held.slotsOf(edition), Math.max(maxSlots, held.slotsOf(edition)), 0, fluid));
  }

  /** Empty unless some commitment beats pay as you go. */
  Optional<PricingOption> committed(Edition edition, int years, boolean fluid) {
    BigDecimal uncommitted = payAsYouGo(edition, fluid).monthlyCost();
    long max = lowestMaximum();
    PricingOption best = null;
    // The cost falls with each step of baseline until it rises, and then goes on rising.
    for (long baseline = held.slotsOf(edition) + AutoscalerReplay.STEP;
        baseline <= max && uncommitted != null;
        baseline += AutoscalerReplay.STEP) {
      PricingOption choice = price(new ReservationSetup(edition, baseline, max, years, fluid));
      if (choice.monthlyCost() == null
          || choice
                  .monthlyCost()
                  .compareTo(best == null ? uncommitted : requireNonNull(best.monthlyCost()))
              >= 0) {
        break;
      }
      best = choice;
    }
    return Optional.ofNullable(best);
  }

  /** For other demand under the same terms. */
  ReservationSizer of(SlotDemand other) {
    return new ReservationSizer(pricing, stretch, other, load, held);
  }

  /** A month's; null if it has no price. */
  @Nullable BigDecimal cost(ReservationSetup setup) {
    Optional<Long> baseline =
        pricing.charge(
            stretch.location(),
            setup.baselineSku(),
            Math.max(0, setup.baseline() - held.slotsOf(setup.edition()))
                * ReplayWindow.MONTH_SECONDS);
    Optional<Long> scaled =
        pricing.charge(
            stretch.location(),
            Sku.slotHour(setup.edition()),
            replay(setup.maxSlots()).autoscaledSlotSeconds(setup.baseline(), setup.fluid()));
    return baseline.isEmpty() || scaled.isEmpty()
        ? null
        : pricing
            .moneyOfCharge(baseline.get())
            .add(held.monthlyCost())
            .add(stretch.monthly(pricing.moneyOfCharge(scaled.get())));
  }

  PricingOption price(ReservationSetup setup) {
    AutoscalerReplay replay = replay(setup.maxSlots());
    BigDecimal cost = cost(setup);
    Sku autoscale = Sku.slotHour(setup.edition());
    String unknown =
        cost == null
            ? "There is no price for it here. Set "
                + (pricing.charge(stretch.location(), autoscale, 0).isEmpty()
                        ? autoscale
                        : setup.baselineSku())
                    .setting(stretch.location())
                + "."
            : load.unplacedShare() > MOST_UNKNOWN
                ? "Jobs that cost "
                    + Formats.percent(load.unplacedShare())
                    + " of the bill came without their slot time or their start, or are held as sums."
                : null;
    BigDecimal known = unknown == null ? cost : null;
    return new PricingOption(
        PricingOption.Kind.EDITION,
        known,
        known,
        setup,
        load.projects(),
        replay.meanWaitSeconds(),
        replay.longestWaitSeconds(),
        replay.meanWaitSeconds() / load.meanRunSeconds(),
        unknown != null || isQuickEnough(replay)
            ? unknown
            : "Too few slots: work would wait too long.");
  }

  private AutoscalerReplay replay(long maxSlots) {
    return replays.computeIfAbsent(maxSlots, demand::replay);
  }
}
