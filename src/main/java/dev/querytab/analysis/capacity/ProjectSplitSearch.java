package dev.querytab.analysis.capacity;

import com.google.common.collect.Sets;
import dev.querytab.model.facts.Edition;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * Searches for the projects that belong on a reservation, with the others left on demand. With
 * keepReserved, no project that uses a reservation now is moved to on demand.
 */
record ProjectSplitSearch(
    ReplayedJobs jobs,
    ReplayWindow window,
    List<ProjectWork> projects,
    ReservationSizer sizer,
    boolean keepReserved) {
  /** Up to this many projects, every split is tried. */
  private static final int MAX_EXHAUSTIVE = 4;

  /** With more projects, their ranked list is cut in two at about this many points. */
  private static final int CUTS = 10;

  /** The cheapest split on Enterprise under the one-minute minimum, and under fluid scaling. */
  Collection<PricingOption> best() {
    Map<Boolean, PricingOption> bestByFluid = new TreeMap<>();
    if (projects.size() <= MAX_EXHAUSTIVE) {
      tryEvery(bestByFluid);
    } else {
      tryCuts(bestByFluid);
    }
    return bestByFluid.values();
  }

  private void tryEvery(Map<Boolean, PricingOption> bestByFluid) {
    for (Set<ProjectWork> some : Sets.powerSet(new LinkedHashSet<>(projects))) {
      if (!some.isEmpty() && some.size() < projects.size()) {
        ProjectWork reserved = ProjectWork.sum(some);
        consider(jobs.demandOf(reserved.projects()), reserved, bestByFluid);
      }
    }
  }

  private void tryCuts(Map<Boolean, PricingOption> bestByFluid) {
    SlotDemand demand = new SlotDemand(jobs);
    long allSlotMs = ProjectWork.sum(projects).slotMs();
    int taken = 0;
    for (int cut = 1; cut < projects.size(); cut++) {
      // Cuts are evenly spaced in slot time, so that small projects do not use them up.
      long before = ProjectWork.sum(projects.subList(0, taken)).slotMs();
      ProjectWork reserved = ProjectWork.sum(projects.subList(0, cut));
      if (taken == 0
          || cut == projects.size() - 1
          || projects.size() <= CUTS
          || reserved.slotMs() + projects.get(cut).slotMs() - before > 2 * allSlotMs / CUTS) {
        demand.add(ProjectWork.sum(projects.subList(taken, cut)).projects(), "");
        consider(demand, reserved, bestByFluid);
        taken = cut;
      }
    }
  }

  private void consider(
      SlotDemand demand, ProjectWork reserved, Map<Boolean, PricingOption> bestByFluid) {
    ProjectWork rest = ProjectWork.sumWithout(projects, reserved.projects());
    if ((keepReserved && rest.reservedSlotMs() > 0)
        || rest.unpricedShare() > ReservationSizer.MAX_UNKNOWN_SHARE
        || reserved.projects().contains("")) {
      return;
    }
    ReservationSizer forReserved = sizer.of(demand, reserved);
    BigDecimal restCost = window.monthly(rest.onDemand());
    for (boolean fluid : List.of(false, true)) {
      PricingOption option =
          forReserved.payAsYouGo(Edition.ENTERPRISE, fluid).as(PricingOption.Kind.SPLIT, restCost);
      if (option.isViableUncommitted()) {
        bestByFluid.merge(fluid, option, BinaryOperator.minBy(PricingOption.BY_COST));
      }
    }
  }
}
