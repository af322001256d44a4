package dev.querytab.pages;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.querytab.answers.Table;
import dev.querytab.capacity.Calibration;
import dev.querytab.capacity.Choice;
import dev.querytab.capacity.Setup;
import dev.querytab.capacity.Statements;
import dev.querytab.capacity.Verdict;
import dev.querytab.capacity.WhatIf;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Edition;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.FilterRequest;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Location;
import dev.querytab.savings.Savings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the last 30 days' work would cost under each way of paying. */
public final class WhatIfPage {
  private static final String FLUID = "fluid";

  private WhatIfPage() {}

  /** The setup that the address asks about; null if none. */
  public static @Nullable Setup setup(Place place) {
    return Setup.parse(
        place.option("edition").orElse(null),
        place.option("baseline").orElse(null),
        place.option("max").orElse(null),
        place.option("commit").orElse(null),
        place.option("scaling").filter(FLUID::equals).isPresent());
  }

  public static Page of(Visit visit) {
    Setup own = setup(visit.place());
    Filter month =
        visit.reading().resolve(visit.place().lastDays(FilterRequest.DEFAULT_DAYS).request());
    boolean byProject =
        month.conditions().stream()
            .anyMatch(condition -> condition.dimension().kind() == Dimension.Kind.PROJECT);
    Savings savings = Savings.of(visit.reading());
    String pending = savings.pending();
    List<WhatIf> reviewed = savings.whatIfs();
    List<Condition> applicable =
        month.conditions().stream()
            .filter(
                condition ->
                    Set.of(Dimension.Kind.PROJECT, Dimension.Kind.LOCATION)
                        .contains(condition.dimension().kind()))
            .toList();
    Optional<WhatIf> chosen =
        (own == null && !byProject
                ? reviewed
                : WhatIf.all(
                    visit.reading(),
                    new Filter(month.period(), applicable),
                    own,
                    savings.remaining()))
            .stream()
                .filter(whatIf -> month.allows(Dimension.Kind.LOCATION, whatIf.location()))
                .findFirst();
    if (chosen.isEmpty()) {
      return Page.message(
          "What if",
          pending == null ? "There are no jobs to replay." : "The replay is not ready. " + pending);
    }
    WhatIf whatIf = chosen.get();
    Verdict verdict = new Verdict(whatIf);
    List<Panel> panels = new ArrayList<>();
    panels.add(
        choices(visit, whatIf)
            .withTabs(
                reviewed.size() < 2
                    ? List.of()
                    : reviewed.stream()
                        .map(
                            other ->
                                new Page.Link(
                                    Location.display(other.location()),
                                    visit
                                        .place()
                                        .and(Dimension.Kind.LOCATION.dimension(), other.location())
                                        .url(),
                                    other.location().equals(whatIf.location())))
                        .toList()));
    if (!whatIf.calibrations().isEmpty()) {
      panels.add(calibration(visit, whatIf));
    }
    whatIf.choices().stream()
        .filter(choice -> choice.kind() == Choice.Kind.YOURS)
        .findFirst()
        .or(verdict::advice)
        .ifPresent(choice -> panels.add(apply(whatIf, choice)));
    if (!whatIf.maxima().isEmpty()) {
      panels.add(maxima(visit, whatIf));
    }
    panels.add(form(visit, whatIf, own));
    List<String> notes = new ArrayList<>(whatIf.footing().notes());
    if (applicable.size() < month.conditions().size()) {
      notes.add(
          0,
          "Only filters on project and location apply to a replay; the others are ignored here.");
    }
    if (pending != null) {
      notes.add(0, pending + " These figures may change.");
    }
    return new Page("What if", verdict.headline(visit.formats()), List.of(), panels, notes, false);
  }

  private static Panel choices(Visit visit, WhatIf whatIf) {
    BigDecimal now = whatIf.current().fixedCost();
    Function<Choice, @Nullable BigDecimal> change =
        choice ->
            now == null || choice.fixedCost() == null ? null : choice.fixedCost().subtract(now);
    Listing<Choice> listing =
        new Listing<>(whatIf.choices())
            .text("option", "Option", Choice::name)
            .style("advice")
            .href(
                choice ->
                    choice.kind() == Choice.Kind.EDITION
                        ? asking(visit.place(), requireNonNull(choice.setup())).url() + "#apply"
                        : null)
            .detail(
                choice ->
                    Strings.emptyToNull(
                        ((choice.setup() == null ? "" : choice.setup().size() + ". ")
                                + Strings.nullToEmpty(choice.objection()))
                            .strip()))
            .add("monthly_cost", "A month", Table.Display.MONEY, Choice::monthlyCost)
            .style("lead");
    if (whatIf.hasFixes()) {
      listing.add("monthly_cost_once_fixed", "Once fixed", Table.Display.MONEY, Choice::fixedCost);
    }
    listing
        .add(
            "change",
            whatIf.hasFixes() ? "Against staying" : "Against now",
            Table.Display.CHANGE,
            change::apply)
        .shownAs(
            choice ->
                Optional.ofNullable(change.apply(choice))
                    .filter(amount -> amount.signum() == 0)
                    .map(nothing -> "-")
                    .orElse(null))
        .add(
            "slowdown",
            "Slower by",
            Table.Display.SHARE,
            choice -> choice.setup() == null ? null : choice.slowdown())
        .shownAs(choice -> choice.setup() == null ? "-" : null)
        .minor();
    List<String> intro = new ArrayList<>(new Verdict(whatIf).reasons(visit.formats()));
    Optional.ofNullable(whatIf.breakEven(visit.formats())).ifPresent(intro::add);
    return new Panel("choices", "Ways to pay")
        .withIntro(Strings.emptyToNull(String.join(" ", intro)))
        .rows(visit, listing, "")
        .withLinks(List.of(new Page.Link("Slots used and billed", visit.to("/capacity"))));
  }

  private static Place asking(Place place, Setup setup) {
    return place
        .with("edition", setup.edition())
        .with("baseline", setup.baseline())
        .with("max", setup.maxSlots())
        .with("commit", setup.years())
        .with("scaling", setup.fluid() ? FLUID : "minimum");
  }

  private static Panel calibration(Visit visit, WhatIf whatIf) {
    return new Panel("calibration", "How near the replay comes to your bill")
        .withIntro(
            "Each present reservation's own jobs, replayed under its own settings since those last changed. The error is that of the nearer replay, on the autoscaled slots alone; expect the figures above to be off by as much. A reservation that never autoscales tests nothing.")
        .rows(
            visit,
            new Listing<>(whatIf.calibrations())
                .text("reservation", "Reservation", Calibration::reservation)
                .style("advice")
                .detail(
                    current ->
                        current.pool().edition().title()
                            + ", baseline "
                            + Formats.count(current.baseline())
                            + ", at most "
                            + Formats.count(current.maxSlots())
                            + "; "
                            + Formats.count(current.hours(), "hour"))
                .add("billed", "Billed", Table.Display.MONEY, Calibration::billed)
                .add("replayed", "Replayed", Table.Display.MONEY, Calibration::replayed)
                .add("replayed_fluid", "If fluid", Table.Display.MONEY, Calibration::replayedFluid)
                .minor()
                .add("error", "Error", Table.Display.SHARE, Calibration::error)
                .shownAs(current -> current.error() == null ? "not tested" : null),
            "");
  }

  private static Panel apply(WhatIf whatIf, Choice choice) {
    return new Panel("apply", "To take it up")
        .withRemedies(
            List.of(
                new Panel.Remedy(
                    choice.name(),
                    Strings.nullToEmpty(Statements.warning(whatIf, choice)),
                    Statements.of(whatIf, choice))));
  }

  private static Panel maxima(Visit visit, WhatIf whatIf) {
    return new Panel("maxima", "What a lower maximum does")
        .withIntro(
            "On " + whatIf.maxima().get(0).name() + ". Work beyond the maximum waits its turn.")
        .rows(
            visit,
            new Listing<>(whatIf.maxima())
                .add(
                    "max_slots",
                    "Maximum",
                    Table.Display.COUNT,
                    choice -> requireNonNull(choice.setup()).maxSlots())
                .add("monthly_cost", "A month", Table.Display.MONEY, Choice::monthlyCost)
                .add("slowdown", "Slower by", Table.Display.SHARE, Choice::slowdown)
                .add("mean_wait_seconds", "Mean wait", Table.Display.COUNT, Choice::meanWaitSeconds)
                .shownAs(choice -> Formats.seconds(choice.meanWaitSeconds()))
                .add(
                    "longest_wait_seconds",
                    "Longest wait",
                    Table.Display.COUNT,
                    Choice::longestWaitSeconds)
                .shownAs(choice -> Formats.seconds(choice.longestWaitSeconds())),
            "");
  }

  private static Panel form(Visit visit, WhatIf whatIf, @Nullable Setup own) {
    Setup shown =
        own != null
            ? own
            : whatIf
                .bestEdition()
                .map(Choice::setup)
                .orElse(new Setup(Edition.ENTERPRISE, 0, 100, 0, false));
    List<Form.Input> inputs =
        new ArrayList<>(
            visit.to("/what-if").fields().stream()
                .map(field -> Form.Input.hidden(field.name(), field.value()))
                .toList());
    inputs.addAll(
        List.of(
            new Form.Input(
                "edition",
                "Edition",
                shown.edition().title(),
                "",
                Stream.of(Edition.values()).map(Edition::title).toList()),
            new Form.Input(
                "baseline", "Baseline slots", String.valueOf(shown.baseline()), "0", List.of()),
            new Form.Input(
                "max", "Maximum slots", String.valueOf(shown.maxSlots()), "100", List.of()),
            new Form.Input(
                "commit",
                "Years committed",
                String.valueOf(shown.years()),
                "",
                List.of("0", "1", "3")),
            new Form.Input(
                "scaling",
                "Scaling",
                shown.fluid() ? FLUID : "minimum",
                "",
                List.of("minimum", FLUID))));
    Panel panel = new Panel("own", "Try a setup of your own");
    panel.forms = List.of(Form.asking("/what-if", inputs, "Replay"));
    return panel;
  }
}
