package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.explain.ChangeCause;
import dev.querytab.analysis.explain.ChangeExplainer;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.SpendChange;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** The difference between two periods, cause by cause. */
public final class WhyPage {
  private static final int ROWS = 20;

  private WhyPage() {}

  static PeriodComparison.Against against(PageRequest request) {
    return request.url().option("against", PeriodComparison.Against.PREVIOUS);
  }

  public static Page of(PageRequest request) {
    PeriodComparison.Against against = against(request);
    PeriodComparison comparison = new PeriodComparison(request.spend(), against);
    ChangeExplainer explainer = new ChangeExplainer(comparison);
    Spend before = comparison.before();
    Period earlier = before.filter().period();
    BigDecimal gap = comparison.fromGaps();
    List<Page.Stat> stats =
        List.of(
            new Page.Stat("Before", request.cost(before.total()), Formats.period(earlier))
                .linking(request.to("/").during(earlier.from(), earlier.to())),
            new Page.Stat(
                    "This period",
                    request.cost(comparison.now().total()),
                    Formats.period(comparison.now().filter().period()))
                .linking(request.to("/")),
            new Page.Stat(
                "Difference",
                request.formats().signedMoney(comparison.delta()),
                gap.signum() == 0
                    ? "the exact sum of the changes below"
                    : request.formats().signedMoney(gap) + " of it from what only one period has"));
    String nothing =
        requireNonNullElse(comparison.timesLeftOut(), "Every query cost the same in both periods.");
    List<Map.Entry<ChangeCause, Double>> causes =
        explainer.byCause().entrySet().stream()
            .sorted(Map.Entry.<ChangeCause, Double>comparingByValue().reversed())
            .toList();
    GridBuilder<Map.Entry<ChangeCause, Double>> byCause =
        new GridBuilder<>(causes)
            .text("cause", "Cause", cause -> cause.getKey().title())
            .bar(cause -> Math.abs(cause.getValue()))
            .add("delta", "Change", Display.CHANGE, Map.Entry::getValue);
    List<Panel> panels =
        List.of(
            new Panel("changes", "What changed, largest first")
                .withTabs(
                    request.tabs(
                        "changes",
                        "against",
                        List.of(PeriodComparison.Against.values()),
                        against,
                        choice ->
                            choice == PeriodComparison.Against.WEEK
                                ? "Against the same weekdays"
                                : "Against the period before"))
                .rows(
                    request,
                    listing(request, explainer.all(request.limit("changes", ROWS))),
                    nothing),
            new Panel("causes", "By kind of cause").rows(request, byCause, nothing),
            Charts.spend(
                request.during(
                    new Period(
                        earlier.from(), comparison.now().filter().period().to(), earlier.zone())),
                Dimension.Kind.FINGERPRINT.dimension()));
    return new Page(
        "Why it changed",
        comparison.headline(request.formats()),
        stats,
        panels,
        comparison.notes(),
        true);
  }

  static GridBuilder<SpendChange> listing(PageRequest request, List<SpendChange> changes) {
    return new GridBuilder<>(changes)
        .add("delta", "Change", Display.CHANGE, SpendChange::delta)
        .style("lead")
        .text("sentence", "Why", SpendChange::sentence)
        .style("sentence")
        .shownAs(SpendChange::query)
        .link(
            change -> request.detail(Dimension.Kind.FINGERPRINT.dimension(), change.fingerprint()))
        .after(change -> change.query() == null ? "" : change.story())
        .csvOnly("cause", change -> change.cause().key())
        .csvOnly("fingerprint", SpendChange::fingerprint)
        .csvOnly("user", SpendChange::user)
        .csvOnly("first_day", SpendChange::firstDay);
  }
}
