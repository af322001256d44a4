package dev.querytab.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Edition;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import dev.querytab.spend.Breakdown;
import dev.querytab.spend.Spend;
import dev.querytab.usage.CapacityBill;
import dev.querytab.usage.Reading;
import dev.querytab.usage.SharedHour;
import dev.querytab.usage.Totals;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one location's work would cost a month under each way of paying.
 *
 * @param choices the present arrangement, then the others from the cheapest
 * @param maxima the cheapest reservation under each maximum, lowest first
 * @param monthlyBytes that would be billed on demand
 * @param committed whether a commitment is running, which no change ends
 * @param complete whether nearly every job could be priced both ways
 */
public record WhatIf(
    String location,
    double days,
    List<String> projects,
    List<Choice> choices,
    List<Choice> maxima,
    List<Calibration> calibrations,
    long monthlyBytes,
    boolean anyReserved,
    boolean committed,
    boolean complete,
    List<String> notes) {
  /** JOBS_TIMELINE is kept no longer, and a replay's memory grows with its seconds. */
  public static final int MOST_DAYS = 62;

  private static final double NEARLY_NONE = 0.02;

  /**
   * For each location with work in the filter, costliest first. A setup of the user's is priced
   * beside ours.
   */
  public static List<WhatIf> all(Reading reading, Filter filter, @Nullable Setup own) {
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
    return new Spend(reading, filter)
        .by(Dimension.Kind.LOCATION.dimension(), Spend.ALL_ROWS).rows().stream()
            .map(Breakdown.Line::key)
            .filter(Objects::nonNull)
            .flatMap(
                location ->
                    of(
                        new Spend(
                            reading,
                            filter.and(
                                new Condition(Dimension.Kind.LOCATION.dimension(), location))),
                        location,
                        own)
                        .stream())
            .toList();
  }

  private static Optional<WhatIf> of(Spend spend, String location, @Nullable Setup own) {
    Reading reading = spend.reading();
    Stretch stretch = Stretch.of(spend, location);
    List<ProjectLoad> loads = ProjectLoad.read(reading, spend.filter(), location, stretch.time());
    ProjectLoad load = ProjectLoad.sum(loads);
    if (load.slotMs() == 0 && load.onDemand().signum() == 0) {
      return Optional.empty();
    }
    Demand demand = new Demand(reading, location, stretch.time());
    demand.add(load.projects(), "");
    Sizer sizer = new Sizer(reading.pricing(), stretch, demand, load);
    Choice onDemand =
        load.unpricedShare() > Sizer.MOST_UNKNOWN
            ? Choice.withoutSlots(
                Choice.Kind.ON_DEMAND,
                null,
                "Jobs with "
                    + Formats.percent(load.unpricedShare())
                    + " of the slot time have no bytes billed, or no price for them.")
            : Choice.withoutSlots(Choice.Kind.ON_DEMAND, stretch.monthly(load.onDemand()), null);
    List<Choice> choices = editions(sizer, Editions.lackedByStandard(spend.selection()));
    Comparator<Choice> cheapest =
        Comparator.comparing(
            Choice::monthlyCost, Comparator.nullsLast(Comparator.<BigDecimal>naturalOrder()));
    Setup best =
        choices.stream().filter(Choice::isOpenEnded).min(cheapest).map(Choice::setup).orElse(null);
    List<Choice> maxima =
        best == null
            ? List.of()
            : sizer.maxima().stream()
                .filter(
                    max -> best.edition() != Edition.STANDARD || max <= Setup.MOST_STANDARD_SLOTS)
                .map(max -> sizer.price(new Setup(best.edition(), 0, max, 0, best.fluid())))
                .toList();
    Splits.search(reading, stretch, loads).stream()
        .filter(
            split ->
                cheapest.compare(split, onDemand) < 0
                    && cheapest.compare(
                            split,
                            sizer.payAsYouGo(
                                Edition.ENTERPRISE, requireNonNull(split.setup()).fluid()))
                        < 0)
        .forEach(choices::add);
    choices.add(onDemand);
    choices.sort(cheapest);
    if (own != null) {
      choices.add(0, sizer.price(own).as(Choice.Kind.YOURS, BigDecimal.ZERO));
    }
    Totals now = spend.total();
    choices.add(
        0,
        Choice.withoutSlots(
            Choice.Kind.CURRENT, now.cost() == null ? null : stretch.monthly(now.cost()), null));
    boolean committed =
        CapacityBill.of(reading).hours().stream()
            .map(SharedHour::bill)
            .anyMatch(
                hour ->
                    hour.pool().location().equals(location)
                        && hour.committedSlotSeconds() > 0
                        && hour.start()
                            .isAfter(stretch.time().upperEndpoint().minus(Duration.ofDays(2))));
    boolean wholeLocation = spend.filter().conditions().size() == 1;
    return Optional.of(
        new WhatIf(
            location,
            stretch.days(),
            load.projects(),
            choices,
            maxima,
            wholeLocation ? Calibration.of(reading, stretch, load.projects()) : List.of(),
            stretch.monthly(BigDecimal.valueOf(load.bytes())).longValue(),
            spend.selection().count(profile -> profile.billing().reserved()) > 0,
            committed,
            load.unpricedShare() < NEARLY_NONE
                && load.unplacedShare() < NEARLY_NONE
                && load.trainingCost() <= NEARLY_NONE * load.onDemand().doubleValue(),
            notes(spend, stretch, demand, load, committed)));
  }

  private static List<Choice> editions(Sizer sizer, @Nullable String lackedByStandard) {
    List<Choice> choices = new ArrayList<>();
    for (Edition edition : Edition.values()) {
      for (boolean fluid : List.of(false, true)) {
        Choice choice = sizer.payAsYouGo(edition, fluid);
        if (edition == Edition.STANDARD) {
          choices.add(
              lackedByStandard == null
                  ? choice
                  : choice.objecting("It lacks " + lackedByStandard + ", which these jobs use."));
        } else {
          choices.add(choice);
          Stream.of(1, 3)
              .forEach(years -> sizer.committed(edition, years, fluid).ifPresent(choices::add));
        }
      }
    }
    return choices;
  }

  private static List<String> notes(
      Spend spend, Stretch stretch, Demand demand, ProjectLoad load, boolean committed) {
    double timeline = demand.timelineShare();
    String spread =
        "each job's slot time spread evenly from its start to its end, which hides bursts and so understates what the one-minute minimum costs";
    return Stream.of(
            "A replay of "
                + Formats.decimal(stretch.days())
                + " days in "
                + Location.display(stretch.location())
                + ", scaled to 30, at today's prices. It is from "
                + (timeline > 0.9995
                    ? "JOBS_TIMELINE, second by second."
                    : timeline == 0
                        ? spread + "."
                        : "JOBS_TIMELINE for "
                            + Formats.percent(timeline)
                            + " of the slot time, and for the rest from "
                            + spread
                            + "."),
            "Each maximum is the lowest at which work waits a mean of no more than a tenth of its run, and never over ten minutes. Google's autoscaler often takes more than is needed, and the same query uses different slot time on a reservation.",
            committed
                ? "A commitment is running. It is billed until it ends, whatever else you change, and the other rows leave it out."
                : null,
            spend.selection().count(profile -> profile.billing().rate().perSlotMs() > 0) > 0
                ? "What you pay now is a lower bound, since a reservation's own bill is not collected."
                : null,
            spend.filter().conditions().size() > 1 && spend.reading().inventory().hasCapacityBill()
                ? "What you pay now is these projects' share, without idle capacity unless that is spread."
                : null,
            load.unpricedShare() > 0
                ? "On demand leaves out jobs with "
                    + Formats.percent(load.unpricedShare())
                    + " of the slot time, which have no bytes billed or no price."
                : null,
            load.unplacedShare() > 0
                ? "Jobs with "
                    + Formats.percent(load.unplacedShare())
                    + " of the on-demand cost lack their slot time or their start."
                : null,
            load.trainingCost() > 0 ? "On demand prices model training at its upper bound." : null)
        .filter(Objects::nonNull)
        .toList();
  }

  public Choice current() {
    return choices.get(0);
  }

  /** Among those that suit and need no commitment. */
  public Optional<Choice> cheapest(Predicate<Choice> allowed) {
    return choices.stream()
        .filter(
            choice ->
                choice.kind() != Choice.Kind.YOURS && choice.isOpenEnded() && allowed.test(choice))
        .findFirst();
  }

  public String headline(Formats formats) {
    Optional<Choice> best = cheapest(choice -> true);
    BigDecimal now = current().monthlyCost();
    if (best.isEmpty()) {
      return "What other ways of paying would cost is unknown.";
    }
    BigDecimal cost = requireNonNull(best.get().monthlyCost());
    return now != null && cost.compareTo(now.multiply(new BigDecimal("0.995"))) >= 0
        ? "Nothing without a commitment beats the "
            + formats.money(now)
            + " a month that you pay now."
        : best.get().name()
            + " would cost about "
            + formats.money(cost)
            + " a month, against "
            + formats.money(now)
            + " now.";
  }

  /** Null unless on demand and some edition both have a cost. */
  public @Nullable String breakEven(Formats formats) {
    BigDecimal onDemand =
        choices.stream()
            .filter(choice -> choice.kind() == Choice.Kind.ON_DEMAND)
            .findFirst()
            .map(Choice::monthlyCost)
            .orElse(null);
    return cheapest(choice -> choice.kind() == Choice.Kind.EDITION)
        .filter(best -> onDemand != null && onDemand.signum() > 0)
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
