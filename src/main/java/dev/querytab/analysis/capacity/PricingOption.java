package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way to pay for the work, with a month's cost.
 *
 * @param fixedCost a month's, once the other findings are fixed
 * @param setup null for the present arrangement, and for on demand
 * @param reserved the projects on the reservation; the others are on demand
 * @param slowdown the mean wait for slots, as a share of the mean run
 * @param objection why it does not suit, or its cost is unknown
 */
public record PricingOption(
    Kind kind,
    @Nullable BigDecimal monthlyCost,
    @Nullable BigDecimal fixedCost,
    @Nullable ReservationSetup setup,
    List<String> reserved,
    double meanWaitSeconds,
    double longestWaitSeconds,
    double slowdown,
    @Nullable String objection) {
  /** What a choice stands for. */
  public enum Kind {
    CURRENT,
    ON_DEMAND,
    EDITION,
    SPLIT,
    YOURS
  }

  static PricingOption withoutSlots(
      Kind kind, @Nullable BigDecimal monthlyCost, @Nullable String objection) {
    return new PricingOption(kind, monthlyCost, monthlyCost, null, List.of(), 0, 0, 0, objection);
  }

  PricingOption as(Kind other, BigDecimal more) {
    BigDecimal cost = monthlyCost == null ? null : monthlyCost.add(more);
    return with(other, cost, cost, objection);
  }

  PricingOption objecting(String why) {
    return with(kind, monthlyCost, fixedCost, objection == null ? why : why + " " + objection);
  }

  PricingOption onceFixed(BigDecimal cost) {
    return with(kind, monthlyCost, cost, objection);
  }

  private PricingOption with(
      Kind other, @Nullable BigDecimal cost, @Nullable BigDecimal fixed, @Nullable String why) {
    return new PricingOption(
        other, cost, fixed, setup, reserved, meanWaitSeconds, longestWaitSeconds, slowdown, why);
  }

  boolean isFluid() {
    return setup != null && setup.fluid();
  }

  public String name() {
    return switch (kind) {
      case CURRENT -> "As you pay now";
      case ON_DEMAND -> "On demand";
      case EDITION -> requireNonNull(setup).name();
      case SPLIT ->
          requireNonNull(setup).name() + " for " + Formats.some(reserved) + " (the rest on demand)";
      case YOURS -> "Your setup: " + requireNonNull(setup).name();
    };
  }

  /** Whether it could be taken up, and left again next month. */
  public boolean isOpenEnded() {
    return kind != Kind.CURRENT
        && monthlyCost != null
        && objection == null
        && (setup == null || setup.years() == 0);
  }
}
