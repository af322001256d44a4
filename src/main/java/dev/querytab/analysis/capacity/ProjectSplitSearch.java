package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.querytab.model.facts.Edition;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Searches for the projects that belong on a reservation, with the others left on demand. */
final class ProjectSplitSearch {
  /** Up to this many projects, every split is tried. */
  private static final int TRIED_IN_FULL = 4;

  /**
   * Beyond that, projects are ranked by on-demand cost for each slot hour, and the list is cut at
   * this many places.
   */
  private static final int CUTS = 10;

  private final ReplayedJobs sample;
  private final ReplayWindow stretch;
  private final List<ProjectLoad> projects;
  private final ProjectLoad all;
  private final CurrentPricing.Held held;
  private final boolean keepReserved;
  private final Map<Boolean, PricingOption> best = new TreeMap<>();

  private ProjectSplitSearch(
      ReplayedJobs sample,
      ReplayWindow stretch,
      List<ProjectLoad> projects,
      CurrentPricing.Held held,
      boolean keepReserved) {
    this.held = held;
    this.keepReserved = keepReserved;
    this.sample = sample;
    this.stretch = stretch;
    this.projects = projects;
    this.all = ProjectLoad.sum(projects);
  }

  /**
   * The best on Enterprise with the one-minute minimum, and the best with fluid scaling. Where on
   * demand does not suit the reserved work, none of that is moved to it.
   */
  static Collection<PricingOption> search(
      ReplayedJobs sample,
      ReplayWindow stretch,
      List<ProjectLoad> projects,
      CurrentPricing.Held held,
      boolean keepReserved) {
    ProjectSplitSearch splits =
        new ProjectSplitSearch(sample, stretch, projects, held, keepReserved);
    if (projects.size() <= TRIED_IN_FULL) {
      splits.tryEvery();
    } else {
      splits.tryCuts();
    }
    return splits.best.values();
  }

  private void tryEvery() {
    for (Set<ProjectLoad> some : Sets.powerSet(new LinkedHashSet<>(projects))) {
      if (!some.isEmpty() && some.size() < projects.size()) {
        ProjectLoad reserved = ProjectLoad.sum(some);
        consider(sample.demandOf(reserved.projects()), reserved);
      }
    }
  }

  private void tryCuts() {
    SlotDemand demand = new SlotDemand(sample);
    int taken = 0;
    for (int cut = 1; cut < projects.size(); cut++) {
      // Cuts are evenly spaced in slot time, so that small projects do not use them up.
      long before = ProjectLoad.sum(projects.subList(0, taken)).slotMs();
      ProjectLoad reserved = ProjectLoad.sum(projects.subList(0, cut));
      if (taken == 0
          || cut == projects.size() - 1
          || projects.size() <= CUTS
          || reserved.slotMs() + projects.get(cut).slotMs() - before > 2 * all.slotMs() / CUTS) {
        demand.add(ProjectLoad.sum(projects.subList(taken, cut)).projects(), "");
        consider(demand, reserved);
        taken = cut;
      }
    }
  }

  private void consider(SlotDemand demand, ProjectLoad reserved) {
    ProjectLoad rest = ProjectLoad.sumWithout(projects, reserved.projects());
    if ((keepReserved && rest.reservedSlotMs() > 0)
        || rest.unpricedShare() > ReservationSizer.MOST_UNKNOWN
        || reserved.projects().contains("")) {
      return;
    }
    ReservationSizer sizer =
        new ReservationSizer(sample.session().pricing(), stretch, demand, reserved, held);
    for (boolean fluid : List.of(false, true)) {
      PricingOption choice =
          sizer
              .payAsYouGo(Edition.ENTERPRISE, fluid)
              .as(PricingOption.Kind.SPLIT, stretch.monthly(rest.onDemand()));
      if (choice.isOpenEnded()) {
        best.merge(
            fluid,
            choice,
            (one, other) ->
                requireNonNull(other.monthlyCost()).compareTo(requireNonNull(one.monthlyCost())) < 0
                    ? other
                    : one);
      }
    }
  }
}
