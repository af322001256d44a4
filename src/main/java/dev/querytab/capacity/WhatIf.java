package dev.querytab.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Edition;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.FilterRequest;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.Location;
import dev.querytab.spend.Breakdown;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one location's work would cost a month under each way of paying.
 *
 * @param choices the present arrangement, then the others from the cheapest
 * @param maxima the cheapest reservation under each maximum, lowest first
 * @param monthlyBytes that would be billed on demand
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
    Present present,
    boolean complete,
    List<String> notes) {
  /** JOBS_TIMELINE is kept no longer, and a replay's memory grows with its seconds. */
  public static final int MOST_DAYS = 62;

  private static final double NEARLY_NONE = 0.02;
  private static final long ON_DEMAND_SLOTS = 2000;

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

  /** Over the period that pages show by default. */
  public static List<WhatIf> ofLastMonth(Reading reading, ToDoubleFunction<Profile> remaining) {
    return all(
        reading,
        reading.resolve(
            new FilterRequest(
                null, null, FilterRequest.DEFAULT_DAYS, reading.settings().zone(), List.of())),
        null);
  }

  private static Optional<WhatIf> of(Spend spend, String location, @Nullable Setup own) {
    Reading reading = spend.reading();
    Stretch stretch = Stretch.of(spend, location);
    List<ProjectLoad> loads = ProjectLoad.read(reading, spend.filter(), location, stretch.time());
    ProjectLoad load = ProjectLoad.sum(loads);
    boolean wholeLocation = spend.filter().conditions().size() == 1;
    Present present = Present.of(spend, stretch, wholeLocation);
    if (load.slotMs() == 0 && load.onDemand().signum() == 0 && present.edition() == null) {
      return Optional.empty();
    }
    Demand demand = new Demand(reading, location, stretch.time());
    demand.add(load.projects(), "");
    Sizer sizer = new Sizer(reading.pricing(), stretch, demand, load, present.held());
    Choice onDemand = onDemand(stretch, loads, sizer, present);
    List<Choice> choices =
        load.projects().isEmpty()
            ? new ArrayList<>()
            : editions(
                sizer,
                load.nonQueryShare() > NEARLY_NONE
                    ? "background assignments"
                    : Editions.lackedByStandard(spend.selection()));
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
                    max ->
                        max >= best.baseline()
                            && (best.edition() != Edition.STANDARD
                                || max <= Setup.MOST_STANDARD_SLOTS))
                .map(max -> sizer.under(best.edition(), best.fluid(), max))
                .toList();
    Splits.search(reading, stretch, loads, present.held(), onDemand.objection() != null).stream()
        .filter(
            split ->
                (onDemand.objection() != null || cheapest.compare(split, onDemand) < 0)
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
    choices.add(
        0,
        Choice.withoutSlots(
            Choice.Kind.CURRENT,
            stretch.cost() == null ? null : stretch.monthly(stretch.cost()),
            null));
    boolean complete =
        load.unpricedShare() < NEARLY_NONE
            && load.unplacedShare() < NEARLY_NONE
            && load.nonQueryShare() < NEARLY_NONE
            && load.trainingCost() <= NEARLY_NONE * load.onDemand().doubleValue()
            && spend.days().stream().anyMatch(spend::hasJobData)
            && spend.coverage().sourcesBehind(spend.filter().period()).isEmpty();
    return Optional.of(
        new WhatIf(
            location,
            stretch.days(),
            load.projects(),
            choices,
            maxima,
            wholeLocation ? Calibration.of(reading, stretch, load.projects()) : List.of(),
            stretch.monthly(BigDecimal.valueOf(load.bytes())).longValue(),
            present,
            complete,
            notes(spend, stretch, demand, load, present)));
  }

  private static Choice onDemand(
      Stretch stretch, List<ProjectLoad> projects, Sizer sizer, Present present) {
    ProjectLoad load = ProjectLoad.sum(projects);
    if (load.unpricedShare() > Sizer.MOST_UNKNOWN) {
      return Choice.withoutSlots(
          Choice.Kind.ON_DEMAND,
          null,
          "Jobs with "
              + Formats.percent(load.unpricedShare())
              + " of the slot time have no bytes billed, or no price for them.");
    }
    long busyProjects =
        Math.max(
            1, projects.stream().filter(project -> project.slotMs() >= load.slotMs() / 10).count());
    String objection =
        load.projects().isEmpty()
            ? "No job that we have used these slots. Find out whether others do before you give them up."
            : load.nonQueryShare() > NEARLY_NONE
                ? "Loads and background jobs use "
                    + Formats.percent(load.nonQueryShare())
                    + " of the slot time. Without a reservation, loads share a pool that promises no speed, and some background work is billed by bytes that jobs do not show."
                : load.reservedSlotMs() > 0 && !sizer.isQuickEnough(ON_DEMAND_SLOTS * busyProjects)
                    ? "Work would wait too long at about 2,000 slots a project."
                    : null;
    return Choice.withoutSlots(
        Choice.Kind.ON_DEMAND,
        stretch.monthly(load.onDemand()).add(present.held().monthlyCost()),
        objection);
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
      Spend spend, Stretch stretch, Demand demand, ProjectLoad load, Present present) {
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
            present.committed()
                ? "Every row includes "
                    + spend.reading().settings().formats().money(present.held().monthlyCost())
                    + " a month of commitments, which are billed until they end whatever you change."
                : null,
            present.billKnown()
                ? null
                : "A reservation's bill or its commitments are not collected. What you pay now is an estimate, and any commitment would go on being billed beside each of the other rows.",
            load.nonQueryShare() > 0
                ? "Loads and background jobs in reservations are replayed too, but the statements move only queries."
                : null,
            spend.filter().conditions().size() > 1 && spend.reading().inventory().hasCapacityBill()
                ? "What you pay now is these projects' share, without idle capacity unless that is spread. The other rows leave out any commitment."
                : null,
            load.unpricedShare() > 0
                ? "On demand leaves out jobs with "
                    + Formats.percent(load.unpricedShare())
                    + " of the slot time, which have no bytes billed or no price."
                : null,
            load.unplacedShare() > 0
                ? "Jobs with "
                    + Formats.percent(load.unplacedShare())
                    + " of the on-demand cost lack their slot time or their start, or are held as sums."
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
      return projects.isEmpty()
          ? "Slots cost " + formats.money(now) + " a month, and no job that we have used them."
          : "What other ways of paying would cost is unknown.";
    }
    BigDecimal cost = requireNonNull(best.get().monthlyCost());
    return now != null && cost.compareTo(now.multiply(new BigDecimal("0.995"))) >= 0
        ? "Nothing without a new commitment beats the "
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
