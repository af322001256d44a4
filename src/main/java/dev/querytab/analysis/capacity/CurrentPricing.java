package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CapacityBill;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.PoolHour;
import dev.querytab.analysis.usage.SharedHour;
import dev.querytab.analysis.usage.SlotPool;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.Edition;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.coverage.CollectedRange;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How some work is paid for now.
 *
 * @param edition the highest in use; null if all is on demand
 * @param billKnown whether nearly all that is paid for slots comes from a bill, with its
 *     commitments
 * @param held the commitments that are running, which no change ends
 * @param adminProject that of a reservation in use; null if there is none
 * @param reservations those that exist at the end of the period
 * @param seesOrganization whether the jobs of every project that could use them are collected
 */
public record CurrentPricing(
    @Nullable Edition edition,
    boolean billKnown,
    Held held,
    @Nullable String adminProject,
    List<Reservation> reservations,
    boolean seesOrganization) {
  static final CurrentPricing UNKNOWN =
      new CurrentPricing(null, false, Held.NONE, null, List.of(), false);

  private static final double NEARLY_ALL = 0.98;

  /**
   * Committed slots.
   *
   * @param slots of the edition that has the most
   * @param monthlyCost of all editions'
   */
  public record Held(@Nullable Edition edition, long slots, BigDecimal monthlyCost) {
    static final Held NONE = new Held(null, 0, BigDecimal.ZERO);

    long slotsOf(Edition other) {
      return other == edition ? slots : 0;
    }
  }

  /** A reservation's latest settings. The maximum includes the baseline. */
  public record Reservation(
      String adminProject, String name, Edition edition, long baseline, long maxSlots) {
    static Reservation of(SlotPool pool, PoolHour.Reservation billed) {
      return new Reservation(
          pool.adminProject(),
          billed.id().substring(billed.id().lastIndexOf('.') + 1),
          pool.edition(),
          billed.baselineSlots(),
          Math.max(billed.baselineSlots(), billed.maxSlots()));
    }
  }

  /**
   * Commitments and reservations belong to a whole location, so they are left out under a filter by
   * project.
   */
  static CurrentPricing of(Spend spend, Usage jobs, ReplayWindow stretch, boolean wholeLocation) {
    Usage reserved = jobs.where(group -> group.billing().reserved());
    Totals slots = reserved.total();
    Map<SlotPool, PoolHour> latest = new TreeMap<>(Comparator.comparing(SlotPool::toString));
    Instant lately = stretch.covered().times().span().upperEndpoint().minus(Duration.ofDays(2));
    CapacityBill.of(spend.session()).hours().stream()
        .map(SharedHour::bill)
        .filter(
            hour ->
                hour.pool().location().equals(stretch.location())
                    && hour.start().isAfter(lately)
                    && hour.start().isBefore(spend.filter().period().end()))
        .forEach(hour -> latest.put(hour.pool(), hour));
    Stream<Edition> ofJobs =
        reserved.groups().stream()
            .map(JobSums::billing)
            .filter(billing -> !billing.rate().basis().idle())
            .map(billing -> billing.facts().edition())
            .distinct()
            .map(
                name ->
                    Edition.find(Strings.nullToEmpty(name))
                        .orElse(spend.session().pricing().terms().assumedEdition()));
    Edition edition =
        Stream.concat(ofJobs, latest.keySet().stream().map(SlotPool::edition))
            .max(Comparator.naturalOrder())
            .orElse(null);
    List<Reservation> reservations =
        latest.values().stream()
            .flatMap(
                hour -> hour.reservations().stream().map(each -> Reservation.of(hour.pool(), each)))
            .toList();
    Stream<String> adminsOfJobs =
        reserved.groups().stream()
            .map(sums -> sums.billing().facts().reservation())
            .filter(id -> id != null && id.contains(":"))
            .map(id -> id.substring(0, id.lastIndexOf(':')));
    return new CurrentPricing(
        edition,
        slots.estimatedCost().doubleValue() <= (1 - NEARLY_ALL) * slots.pricedCost().doubleValue(),
        wholeLocation ? held(latest.values(), spend.session().pricing()) : Held.NONE,
        Stream.concat(reservations.stream().map(Reservation::adminProject), adminsOfJobs)
            .findFirst()
            .orElse(null),
        wholeLocation ? reservations : List.of(),
        spend.session().summary().spans().stream()
            .anyMatch(
                span ->
                    span.reach() == CollectedRange.Scope.ORGANIZATION
                        && span.location().equals(stretch.location())));
  }

  private static Held held(Collection<PoolHour> hours, Pricing pricing) {
    ToLongFunction<PoolHour> seconds =
        hour ->
            Duration.between(hour.known().lowerEndpoint(), hour.known().upperEndpoint())
                .toSeconds();
    return hours.stream()
        .filter(hour -> hour.committedSlotSeconds() > 0)
        .max(
            Comparator.comparingLong(
                hour -> hour.committedSlotSeconds() / seconds.applyAsLong(hour)))
        .map(
            most ->
                new Held(
                    most.pool().edition(),
                    most.committedSlotSeconds()
                        / seconds.applyAsLong(most)
                        / AutoscalerReplay.STEP
                        * AutoscalerReplay.STEP,
                    pricing.moneyOfCharge(
                        hours.stream()
                            .mapToLong(
                                hour ->
                                    hour.committedCost()
                                        / seconds.applyAsLong(hour)
                                        * ReplayWindow.MONTH_SECONDS)
                            .sum())))
        .orElse(Held.NONE);
  }

  /** A lower edition lacks features whose use leaves no trace in a job. */
  boolean keepsFeatures(PricingOption choice) {
    Edition least = requireNonNullElse(edition, Edition.ENTERPRISE);
    return choice.setup() == null
        ? least != Edition.ENTERPRISE_PLUS
        : choice.setup().edition().compareTo(least) >= 0;
  }

  public boolean committed() {
    return held.monthlyCost().signum() > 0;
  }
}
