package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.facts.Edition;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prices the other ways of paying for one location's work. */
final class PricingOptions {
  static final double NEARLY_NONE = 0.02;
  private static final long ON_DEMAND_SLOTS = 2000;

  private static final Comparator<PricingOption> CHEAPEST =
      Comparator.comparing(
          PricingOption::monthlyCost, Comparator.nullsLast(Comparator.<BigDecimal>naturalOrder()));

  private final ReplayedJobs sample;
  private final ReplayWindow stretch;
  private final List<ProjectLoad> projects;
  private final ProjectLoad load;
  private final CurrentPricing.Held held;
  private final SlotDemand demand;
  private final ReservationSizer sizer;
  private final @Nullable String lackedByStandard;

  PricingOptions(
      ReplayedJobs sample,
      ReplayWindow stretch,
      List<ProjectLoad> projects,
      CurrentPricing.Held held,
      @Nullable String lackedByStandard) {
    this.sample = sample;
    this.stretch = stretch;
    this.projects = projects;
    this.load = ProjectLoad.sum(projects);
    this.held = held;
    this.demand = sample.demandOf(load.projects());
    this.sizer = new ReservationSizer(sample.session().pricing(), stretch, demand, load, held);
    this.lackedByStandard =
        load.nonQueryShare() > NEARLY_NONE ? "background assignments" : lackedByStandard;
  }

  double timelineShare() {
    return demand.timelineShare();
  }

  /** From the cheapest. */
  List<PricingOption> all() {
    PricingOption onDemand = onDemand();
    List<PricingOption> choices = new ArrayList<>(projects.isEmpty() ? List.of() : editions());
    ProjectSplitSearch.search(sample, stretch, projects, held, onDemand.objection() != null)
        .stream()
        .filter(
            split ->
                (onDemand.objection() != null || CHEAPEST.compare(split, onDemand) < 0)
                    && CHEAPEST.compare(
                            split,
                            sizer.payAsYouGo(
                                Edition.ENTERPRISE, requireNonNull(split.setup()).fluid()))
                        < 0)
        .forEach(choices::add);
    choices.add(onDemand);
    choices.sort(CHEAPEST);
    return choices;
  }

  PricingOption own(ReservationSetup setup) {
    return checked(sizer.price(setup)).as(PricingOption.Kind.YOURS, BigDecimal.ZERO);
  }

  /** The same reservation under each maximum, lowest first. */
  List<PricingOption> maxima(ReservationSetup setup) {
    return sizer.maxima().stream()
        .filter(
            max ->
                max >= setup.baseline()
                    && (setup.edition() != Edition.STANDARD
                        || max <= ReservationSetup.MOST_STANDARD_SLOTS))
        .map(max -> sizer.under(setup.edition(), setup.fluid(), max))
        .toList();
  }

  /** Each keeps its size, so that it can be taken up before the fixes are made. */
  List<PricingOption> after(FixReductions fixes, Filter filter, List<PricingOption> choices) {
    ReplayedJobs fixed = sample.after(fixes);
    List<ProjectLoad> remaining = ProjectLoad.read(fixed, filter);
    Map<List<String>, ReservationSizer> sizers = new HashMap<>();
    Function<PricingOption, BigDecimal> cost =
        choice -> {
          if (choice.kind() == PricingOption.Kind.CURRENT) {
            return requireNonNull(choice.monthlyCost())
                .subtract(stretch.monthly(fixes.saving()))
                .max(BigDecimal.ZERO);
          }
          BigDecimal slots =
              choice.setup() == null
                  ? held.monthlyCost()
                  : sizers
                      .computeIfAbsent(choice.reserved(), some -> sizer.of(fixed.demandOf(some)))
                      .cost(choice.setup());
          return stretch
              .monthly(ProjectLoad.sumWithout(remaining, choice.reserved()).onDemand())
              .add(requireNonNull(slots));
        };
    return choices.stream()
        .map(choice -> choice.monthlyCost() == null ? choice : choice.onceFixed(cost.apply(choice)))
        .toList();
  }

  private PricingOption onDemand() {
    if (load.unpricedShare() > ReservationSizer.MOST_UNKNOWN) {
      return PricingOption.withoutSlots(
          PricingOption.Kind.ON_DEMAND,
          null,
          "Jobs with "
              + Formats.percent(load.unpricedShare())
              + " of the slot time have no bytes billed, or no price for them.");
    }
    long busyProjects =
        Math.max(
            1, projects.stream().filter(project -> project.slotMs() >= load.slotMs() / 10).count());
    String objection =
        projects.isEmpty()
            ? "No job that we have used these slots. Find out whether others do before you give them up."
            : load.nonQueryShare() > NEARLY_NONE
                ? "Loads and background jobs use "
                    + Formats.percent(load.nonQueryShare())
                    + " of the slot time. Without a reservation, loads share a pool that promises no speed, and some background work is billed by bytes that jobs do not show."
                : load.reservedSlotMs() > 0 && !sizer.isQuickEnough(ON_DEMAND_SLOTS * busyProjects)
                    ? "Work would wait too long at about 2,000 slots a project."
                    : null;
    return PricingOption.withoutSlots(
        PricingOption.Kind.ON_DEMAND,
        stretch.monthly(load.onDemand()).add(held.monthlyCost()),
        objection);
  }

  private List<PricingOption> editions() {
    List<PricingOption> choices = new ArrayList<>();
    for (Edition edition : Edition.values()) {
      for (boolean fluid : List.of(false, true)) {
        choices.add(checked(sizer.payAsYouGo(edition, fluid)));
        if (edition != Edition.STANDARD) {
          Stream.of(1, 3)
              .forEach(years -> sizer.committed(edition, years, fluid).ifPresent(choices::add));
        }
      }
    }
    return choices;
  }

  private PricingOption checked(PricingOption choice) {
    return lackedByStandard != null && requireNonNull(choice.setup()).edition() == Edition.STANDARD
        ? choice.objecting("It lacks " + lackedByStandard + ", which these jobs use.")
        : choice;
  }
}
