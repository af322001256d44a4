package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.querytab.analysis.capacity.PricingAdvice;
import dev.querytab.analysis.capacity.PricingOption;
import dev.querytab.analysis.capacity.ReplayCalibration;
import dev.querytab.analysis.capacity.ReservationSetup;
import dev.querytab.analysis.capacity.ReservationStatements;
import dev.querytab.analysis.capacity.WhatIf;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Location;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.tracking.SavingsReport;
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
  public static @Nullable ReservationSetup setup(PageUrl url) {
    return ReservationSetup.parse(
        url.option("edition").orElse(null),
        url.option("baseline").orElse(null),
        url.option("max").orElse(null),
        url.option("commit").orElse(null),
        url.option("scaling").filter(FLUID::equals).isPresent());
  }

  public static Page of(PageRequest request) {
    ReservationSetup own = setup(request.url());
    Filter month =
        request
            .session()
            .resolve(request.url().lastDays(FilterRequest.DEFAULT_DAYS).filterRequest());
    boolean byProject =
        month.conditions().stream()
            .anyMatch(condition -> condition.dimension().kind() == Dimension.Kind.PROJECT);
    SavingsReport savings = SavingsReport.of(request.session());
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
                    request.session(),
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
    PricingAdvice verdict = new PricingAdvice(whatIf);
    List<Panel> panels = new ArrayList<>();
    panels.add(
        choices(request, whatIf)
            .withTabs(
                reviewed.size() < 2
                    ? List.of()
                    : reviewed.stream()
                        .map(
                            other ->
                                new Page.Link(
                                    Location.display(other.location()),
                                    request
                                        .url()
                                        .and(Dimension.Kind.LOCATION.dimension(), other.location())
                                        .href(),
                                    other.location().equals(whatIf.location())))
                        .toList()));
    if (!whatIf.calibrations().isEmpty()) {
      panels.add(calibration(request, whatIf));
    }
    whatIf.choices().stream()
        .filter(choice -> choice.kind() == PricingOption.Kind.YOURS)
        .findFirst()
        .or(verdict::advice)
        .ifPresent(choice -> panels.add(apply(whatIf, choice)));
    if (!whatIf.maxima().isEmpty()) {
      panels.add(maxima(request, whatIf));
    }
    panels.add(form(request, whatIf, own));
    List<String> notes = new ArrayList<>(whatIf.footing().notes());
    if (applicable.size() < month.conditions().size()) {
      notes.add(
          0,
          "Only filters on project and location apply to a replay; the others are ignored here.");
    }
    if (pending != null) {
      notes.add(0, pending + " These figures may change.");
    }
    return new Page(
        "What if", verdict.headline(request.formats()), List.of(), panels, notes, false);
  }

  private static Panel choices(PageRequest request, WhatIf whatIf) {
    BigDecimal now = whatIf.current().fixedCost();
    Function<PricingOption, @Nullable BigDecimal> change =
        choice ->
            now == null || choice.fixedCost() == null ? null : choice.fixedCost().subtract(now);
    GridBuilder<PricingOption> listing =
        new GridBuilder<>(whatIf.choices())
            .text("option", "Option", PricingOption::name)
            .style("advice")
            .href(
                choice ->
                    choice.kind() == PricingOption.Kind.EDITION
                        ? asking(request.url(), requireNonNull(choice.setup())).href() + "#apply"
                        : null)
            .detail(
                choice ->
                    Strings.emptyToNull(
                        ((choice.setup() == null ? "" : choice.setup().size() + ". ")
                                + Strings.nullToEmpty(choice.objection()))
                            .strip()))
            .add("monthly_cost", "A month", DataTable.Display.MONEY, PricingOption::monthlyCost)
            .style("lead");
    if (whatIf.hasFixes()) {
      listing.add(
          "monthly_cost_once_fixed",
          "Once fixed",
          DataTable.Display.MONEY,
          PricingOption::fixedCost);
    }
    listing
        .add(
            "change",
            whatIf.hasFixes() ? "Against staying" : "Against now",
            DataTable.Display.CHANGE,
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
            DataTable.Display.SHARE,
            choice -> choice.setup() == null ? null : choice.slowdown())
        .shownAs(choice -> choice.setup() == null ? "-" : null)
        .minor();
    List<String> intro = new ArrayList<>(new PricingAdvice(whatIf).reasons(request.formats()));
    Optional.ofNullable(whatIf.breakEven(request.formats())).ifPresent(intro::add);
    return new Panel("choices", "Ways to pay")
        .withIntro(Strings.emptyToNull(String.join(" ", intro)))
        .rows(request, listing, "")
        .withLinks(List.of(new Page.Link("Slots used and billed", request.to("/capacity"))));
  }

  private static PageUrl asking(PageUrl url, ReservationSetup setup) {
    return url.with("edition", setup.edition())
        .with("baseline", setup.baseline())
        .with("max", setup.maxSlots())
        .with("commit", setup.years())
        .with("scaling", setup.fluid() ? FLUID : "minimum");
  }

  private static Panel calibration(PageRequest request, WhatIf whatIf) {
    return new Panel("calibration", "How near the replay comes to your bill")
        .withIntro(
            "Each present reservation's own jobs, replayed under its own settings since those last changed. The error is that of the nearer replay, on the autoscaled slots alone; expect the figures above to be off by as much. A reservation that never autoscales tests nothing.")
        .rows(
            request,
            new GridBuilder<>(whatIf.calibrations())
                .text("reservation", "Reservation", ReplayCalibration::reservation)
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
                .add("billed", "Billed", DataTable.Display.MONEY, ReplayCalibration::billed)
                .add("replayed", "Replayed", DataTable.Display.MONEY, ReplayCalibration::replayed)
                .add(
                    "replayed_fluid",
                    "If fluid",
                    DataTable.Display.MONEY,
                    ReplayCalibration::replayedFluid)
                .minor()
                .add("error", "Error", DataTable.Display.SHARE, ReplayCalibration::error)
                .shownAs(current -> current.error() == null ? "not tested" : null),
            "");
  }

  private static Panel apply(WhatIf whatIf, PricingOption choice) {
    return new Panel("apply", "To take it up")
        .withRemedies(
            List.of(
                new Panel.Remedy(
                    choice.name(),
                    Strings.nullToEmpty(ReservationStatements.warning(whatIf, choice)),
                    ReservationStatements.of(whatIf, choice))));
  }

  private static Panel maxima(PageRequest request, WhatIf whatIf) {
    return new Panel("maxima", "What a lower maximum does")
        .withIntro(
            "On " + whatIf.maxima().get(0).name() + ". Work beyond the maximum waits its turn.")
        .rows(
            request,
            new GridBuilder<>(whatIf.maxima())
                .add(
                    "max_slots",
                    "Maximum",
                    DataTable.Display.COUNT,
                    choice -> requireNonNull(choice.setup()).maxSlots())
                .add("monthly_cost", "A month", DataTable.Display.MONEY, PricingOption::monthlyCost)
                .add("slowdown", "Slower by", DataTable.Display.SHARE, PricingOption::slowdown)
                .add(
                    "mean_wait_seconds",
                    "Mean wait",
                    DataTable.Display.COUNT,
                    PricingOption::meanWaitSeconds)
                .shownAs(choice -> Formats.seconds(choice.meanWaitSeconds()))
                .add(
                    "longest_wait_seconds",
                    "Longest wait",
                    DataTable.Display.COUNT,
                    PricingOption::longestWaitSeconds)
                .shownAs(choice -> Formats.seconds(choice.longestWaitSeconds())),
            "");
  }

  private static Panel form(PageRequest request, WhatIf whatIf, @Nullable ReservationSetup own) {
    ReservationSetup shown =
        own != null
            ? own
            : whatIf
                .bestEdition()
                .map(PricingOption::setup)
                .orElse(new ReservationSetup(Edition.ENTERPRISE, 0, 100, 0, false));
    List<Form.Input> inputs =
        new ArrayList<>(
            request.to("/what-if").fields().stream()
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
