package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.PoolHour;
import dev.querytab.analysis.usage.SlotPool;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.Edition;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.coverage.CollectedRange;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the jobs of one location are paid for now.
 *
 * @param edition the highest in use; null if all is on demand
 * @param billKnown whether nearly all the cost of slots is from collected reservations and
 *     commitments, and not estimated from slot time
 * @param commitments those that are running, which no option ends
 * @param adminProject the administration project of a reservation in use; null if there is none
 * @param reservations those that exist at the end of the period
 * @param seesOrganization whether the jobs of every project that could use the reservations are
 *     collected
 */
public record CurrentPricing(
    @Nullable Edition edition,
    boolean billKnown,
    Commitments commitments,
    @Nullable String adminProject,
    List<Reservation> reservations,
    boolean seesOrganization) {
  static final CurrentPricing UNKNOWN =
      new CurrentPricing(null, false, Commitments.NONE, null, List.of(), false);

  private static final double NEARLY_ALL = 0.98;

  /**
   * A location's running commitments. The slots are those of the edition that has the most; the
   * cost is that of every edition.
   */
  record Commitments(@Nullable Edition edition, long slots, BigDecimal monthlyCost) {
    static final Commitments NONE = new Commitments(null, 0, BigDecimal.ZERO);

    static Commitments of(Collection<PoolHour> latest, Pricing pricing) {
      PoolHour largest =
          latest.stream()
              .filter(hour -> hour.committedSlotSeconds() > 0)
              .max(Comparator.comparingLong(hour -> hour.committedSlotSeconds() / seconds(hour)))
              .orElse(null);
      if (largest == null) {
        return NONE;
      }
      long chargePerSecond =
          latest.stream().mapToLong(hour -> hour.committedCost() / seconds(hour)).sum();
      return new Commitments(
          largest.pool().edition(),
          AutoscalerReplay.roundDown(largest.committedSlotSeconds() / seconds(largest)),
          pricing.moneyOfCharge(chargePerSecond * ReplayWindow.MONTH_SECONDS));
    }

    private static long seconds(PoolHour hour) {
      return Duration.between(hour.known().lowerEndpoint(), hour.known().upperEndpoint())
          .toSeconds();
    }

    long slotsOf(Edition other) {
      return other == edition ? slots : 0;
    }
  }

  /** A reservation's latest settings. The maximum includes the baseline. */
  record Reservation(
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

  /** Under a filter by project it has no commitments or reservations: those are shared. */
  static CurrentPricing of(Spend spend, Usage jobs, ReplayWindow window, boolean wholeLocation) {
    Usage reserved = jobs.whereBilling(BillingClass::reserved);
    Totals slotCost = reserved.total();
    Map<SlotPool, PoolHour> latest = new TreeMap<>(Comparator.comparing(SlotPool::toString));
    ReplayWindow.billedHours(spend.session(), window.location())
        .filter(
            hour -> window.isRecent(hour) && hour.start().isBefore(spend.filter().period().end()))
        .forEach(hour -> latest.put(hour.pool(), hour));
    Pricing pricing = spend.session().pricing();
    Stream<Edition> editionsOfJobs =
        reserved.byKind().stream()
            .map(JobSums::billing)
            .filter(billing -> !billing.rate().basis().idle())
            .map(billing -> billing.facts().edition())
            .distinct()
            .map(
                name ->
                    Edition.find(Strings.nullToEmpty(name))
                        .orElse(pricing.terms().assumedEdition()));
    Edition edition =
        Stream.concat(editionsOfJobs, latest.keySet().stream().map(SlotPool::edition))
            .max(Comparator.naturalOrder())
            .orElse(null);
    List<Reservation> reservations =
        latest.values().stream()
            .flatMap(
                hour -> hour.reservations().stream().map(each -> Reservation.of(hour.pool(), each)))
            .toList();
    Stream<String> adminsOfJobs =
        reserved.byKind().stream()
            .map(sums -> sums.billing().facts().reservation())
            .filter(id -> id != null && id.contains(":"))
            .map(id -> id.substring(0, id.lastIndexOf(':')));
    return new CurrentPricing(
        edition,
        slotCost.estimatedCost().doubleValue()
            <= (1 - NEARLY_ALL) * slotCost.pricedCost().doubleValue(),
        wholeLocation ? Commitments.of(latest.values(), pricing) : Commitments.NONE,
        Stream.concat(reservations.stream().map(Reservation::adminProject), adminsOfJobs)
            .findFirst()
            .orElse(null),
        wholeLocation ? reservations : List.of(),
        spend.session().summary().collectedRanges().stream()
            .filter(collected -> collected.scope() == CollectedRange.Scope.ORGANIZATION)
            .anyMatch(collected -> collected.location().equals(window.location())));
  }

  /**
   * Whether the option gives up no feature. Many features leave no trace in a job, so a lower
   * edition is always taken to lose some. On demand counts as Enterprise.
   */
  boolean keepsFeatures(PricingOption option) {
    Edition least = requireNonNullElse(edition, Edition.ENTERPRISE);
    return option.setup() == null
        ? least != Edition.ENTERPRISE_PLUS
        : option.setup().edition().compareTo(least) >= 0;
  }

  public boolean committed() {
    return commitments.monthlyCost().signum() > 0;
  }
}
