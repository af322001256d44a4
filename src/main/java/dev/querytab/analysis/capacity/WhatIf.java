package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one location's recurring work would cost a month under each way of paying.
 *
 * @param projects the costliest on demand first
 * @param reservedProjects those of them that use a reservation now
 * @param choices the present arrangement, then the others from the cheapest
 * @param ifUnsizedGoes the same, where the fixes also remove all the work of findings that have no
 *     estimate; empty if there are none
 * @param maxima the best reservation under each maximum, lowest first
 * @param monthlyBytes that would be billed on demand
 */
public record WhatIf(
    String location,
    List<String> projects,
    List<String> reservedProjects,
    List<PricingOption> choices,
    List<PricingOption> ifUnsizedGoes,
    List<PricingOption> maxima,
    List<ReplayCalibration> calibrations,
    long monthlyBytes,
    CurrentPricing present,
    ReplayBasis footing) {
  /** JOBS_TIMELINE is kept no longer, and a replay's memory grows with its seconds. */
  public static final int MOST_DAYS = 62;

  /** The period that pages show by default. */
  public static Filter lastMonth(ReadSession session) {
    return session.resolve(
        new FilterRequest(
            null, null, FilterRequest.DEFAULT_DAYS, session.settings().zone(), List.of()));
  }

  public static List<WhatIf> ofLastMonth(ReadSession session, RemainingWork remainder) {
    return all(session, lastMonth(session), null, remainder);
  }

  /**
   * For each location with work in the filter, costliest first.
   *
   * @param own a setup of the user's, to price beside ours
   */
  public static List<WhatIf> all(
      ReadSession session, Filter filter, @Nullable ReservationSetup own, RemainingWork remainder) {
    if (filter.period().length() > MOST_DAYS) {
      throw new InputException("A replay takes at most " + MOST_DAYS + " days");
    }
    if (filter.conditions().stream()
        .anyMatch(
            condition ->
                !Set.of(Dimension.Kind.PROJECT, Dimension.Kind.LOCATION)
                    .contains(condition.dimension().kind()))) {
      throw new InputException(
          "Reservations are assigned to whole projects, so a replay can be filtered only by project or location");
    }
    return new Spend(session, filter)
        .by(Dimension.Kind.LOCATION.dimension(), Spend.ALL_ROWS).rows().stream()
            .map(Breakdown.Line::key)
            .filter(Objects::nonNull)
            .flatMap(location -> of(session, filter, location, own, remainder).stream())
            .toList();
  }

  private static Optional<WhatIf> of(
      ReadSession session,
      Filter everywhere,
      String location,
      @Nullable ReservationSetup own,
      RemainingWork remainder) {
    Filter filter = everywhere.and(new Condition(Dimension.Kind.LOCATION.dimension(), location));
    Spend spend = new Spend(session, filter);
    ReplayWindow stretch = ReplayWindow.of(spend, location).orElse(null);
    if (stretch == null) {
      return Optional.of(
          unknown(location, "none of the jobs ran at a time for which every project is collected"));
    }
    ReplayedJobs sample =
        new ReplayedJobs(session, location, stretch.time().times(), FixReductions.NONE);
    List<ProjectLoad> loads = ProjectLoad.read(sample, filter);
    ProjectLoad load = ProjectLoad.sum(loads);
    Usage jobs = spend.usage().within(sample.times());
    boolean wholeLocation = filter.conditions().size() == 1;
    CurrentPricing present = CurrentPricing.of(spend, jobs, stretch, wholeLocation);
    if (load.slotMs() == 0 && load.onDemand().signum() == 0 && jobs.total().unpricedJobs() > 0) {
      return Optional.of(unknown(location, "the jobs have neither a cost nor slot time"));
    }
    if (load.slotMs() == 0 && load.onDemand().signum() == 0 && present.edition() == null) {
      return Optional.empty();
    }
    PricingOptions ways =
        new PricingOptions(
            sample, stretch, loads, present.held(), EditionLimits.lackedByStandard(spend.usage()));
    BigDecimal paid = jobs.total().cost();
    List<PricingOption> asItIs = new ArrayList<>();
    asItIs.add(
        PricingOption.withoutSlots(
            PricingOption.Kind.CURRENT, paid == null ? null : stretch.monthly(paid), null));
    if (own != null) {
      asItIs.add(ways.own(own));
    }
    asItIs.addAll(ways.all());
    FixReductions fixes = FixReductions.of(jobs, remainder.share());
    FixReductions utmost = FixReductions.of(jobs, remainder::leastShare);
    List<PricingOption> choices = fixes.any() ? ways.after(fixes, filter, asItIs) : asItIs;
    return Optional.of(
        new WhatIf(
            location,
            names(loads.stream().sorted(Comparator.comparing(ProjectLoad::onDemand).reversed())),
            names(loads.stream().filter(each -> each.reservedSlotMs() > 0)),
            choices,
            utmost.equals(fixes) ? List.of() : ways.after(utmost, filter, asItIs),
            bestEdition(choices, present)
                .map(PricingOption::setup)
                .map(ways::maxima)
                .orElse(List.of()),
            wholeLocation ? ReplayCalibration.of(session, stretch, load.projects()) : List.of(),
            stretch.monthly(BigDecimal.valueOf(load.bytes())).longValue(),
            present,
            ReplayBasis.of(spend, stretch, load, present, ways.timelineShare(), fixes)));
  }

  /**
   * What all compute costs a month at its present pace. Null unless that is known in every location
   * from a week or more, since work follows the days of the week.
   */
  public static @Nullable BigDecimal paidNow(List<WhatIf> all) {
    return all.stream()
            .allMatch(
                one ->
                    one.footing.recurs()
                        && Math.round(one.footing.days()) >= RunRate.WEEK
                        && one.current().monthlyCost() != null)
        ? all.stream()
            .map(one -> requireNonNull(one.current().monthlyCost()))
            .reduce(BigDecimal.ZERO, BigDecimal::add)
        : null;
  }

  private static List<String> names(Stream<ProjectLoad> loads) {
    return loads.flatMap(load -> load.projects().stream()).toList();
  }

  private static WhatIf unknown(String location, String reason) {
    return new WhatIf(
        location,
        List.of(),
        List.of(),
        List.of(PricingOption.withoutSlots(PricingOption.Kind.CURRENT, null, null)),
        List.of(),
        List.of(),
        List.of(),
        0,
        CurrentPricing.UNKNOWN,
        ReplayBasis.none(reason));
  }

  private static Optional<PricingOption> bestEdition(
      List<PricingOption> choices, CurrentPricing present) {
    return choices.stream()
        .filter(choice -> choice.kind() == PricingOption.Kind.EDITION)
        .filter(
            choice -> choice.isOpenEnded() && !choice.isFluid() && present.keepsFeatures(choice))
        .findFirst();
  }

  /** The cheapest reservation for all the work that needs no commitment, opt-in or sacrifice. */
  public Optional<PricingOption> bestEdition() {
    return bestEdition(choices, present);
  }

  public PricingOption current() {
    return choices.get(0);
  }

  /** Whether other findings would change what the work costs. */
  public boolean hasFixes() {
    return choices.stream()
        .anyMatch(
            choice ->
                choice.monthlyCost() != null
                    && choice.monthlyCost().compareTo(requireNonNull(choice.fixedCost())) != 0);
  }

  /** Null unless on demand and some edition both have a cost. */
  public @Nullable String breakEven(Formats formats) {
    BigDecimal onDemand =
        choices.stream()
            .filter(choice -> choice.kind() == PricingOption.Kind.ON_DEMAND)
            .findFirst()
            .map(PricingOption::monthlyCost)
            .orElse(null);
    return bestEdition()
        .filter(best -> onDemand != null && onDemand.signum() > 0 && !present.committed())
        .map(
            best ->
                best.name()
                    + " breaks even with on demand at "
                    + Formats.bytes(
                        monthlyBytes
                            * requireNonNull(best.monthlyCost()).doubleValue()
                            / requireNonNull(onDemand).doubleValue())
                    + " billed a month for the same slot time. These jobs bill "
                    + Formats.bytes(monthlyBytes)
                    + ", which is "
                    + formats.money(onDemand)
                    + ".")
        .orElse(null);
  }
}
