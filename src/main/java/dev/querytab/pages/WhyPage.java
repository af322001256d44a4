package dev.querytab.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.answers.Table.Display;
import dev.querytab.explain.Cause;
import dev.querytab.explain.Change;
import dev.querytab.explain.Comparison;
import dev.querytab.explain.Explainer;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Spend;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** The difference between two periods, cause by cause. */
public final class WhyPage {
  private static final int ROWS = 20;

  private WhyPage() {}

  static Comparison.Against against(Visit visit) {
    return visit.place().option("against", Comparison.Against.PREVIOUS);
  }

  public static Page of(Visit visit) {
    Comparison.Against against = against(visit);
    Comparison comparison = new Comparison(visit.spend(), against);
    Explainer explainer = new Explainer(comparison);
    Spend before = comparison.before();
    Period earlier = before.filter().period();
    BigDecimal gap = comparison.fromGaps();
    List<Page.Stat> stats =
        List.of(
            new Page.Stat("Before", visit.cost(before.total()), Formats.period(earlier))
                .linking(visit.to("/").during(earlier.from(), earlier.to())),
            new Page.Stat(
                    "This period",
                    visit.cost(comparison.now().total()),
                    Formats.period(comparison.now().filter().period()))
                .linking(visit.to("/")),
            new Page.Stat(
                "Difference",
                visit.formats().signedMoney(comparison.delta()),
                gap.signum() == 0
                    ? "the exact sum of the changes below"
                    : visit.formats().signedMoney(gap) + " of it from what only one period has"));
    String nothing =
        requireNonNullElse(comparison.timesLeftOut(), "Every query cost the same in both periods.");
    List<Map.Entry<Cause, Double>> causes =
        explainer.byCause().entrySet().stream()
            .sorted(Map.Entry.<Cause, Double>comparingByValue().reversed())
            .toList();
    Listing<Map.Entry<Cause, Double>> byCause =
        new Listing<>(causes)
            .text("cause", "Cause", cause -> cause.getKey().title())
            .bar(cause -> Math.abs(cause.getValue()))
            .add("delta", "Change", Display.CHANGE, Map.Entry::getValue);
    List<Panel> panels =
        List.of(
            new Panel("changes", "What changed, largest first")
                .withTabs(
                    visit.tabs(
                        "changes",
                        "against",
                        List.of(Comparison.Against.values()),
                        against,
                        choice ->
                            choice == Comparison.Against.WEEK
                                ? "Against the same weekdays"
                                : "Against the period before"))
                .rows(visit, listing(visit, explainer.all(visit.limit("changes", ROWS))), nothing),
            new Panel("causes", "By kind of cause").rows(visit, byCause, nothing),
            Charts.spend(
                visit.during(
                    new Period(
                        earlier.from(), comparison.now().filter().period().to(), earlier.zone())),
                Dimension.Kind.FINGERPRINT.dimension()));
    return new Page(
        "Why it changed",
        comparison.headline(visit.formats()),
        stats,
        panels,
        comparison.notes(),
        true);
  }

  static Listing<Change> listing(Visit visit, List<Change> changes) {
    return new Listing<>(changes)
        .add("delta", "Change", Display.CHANGE, Change::delta)
        .style("lead")
        .text("sentence", "Why", Change::sentence)
        .style("sentence")
        .shownAs(Change::query)
        .link(change -> visit.detail(Dimension.Kind.FINGERPRINT.dimension(), change.fingerprint()))
        .after(change -> change.query() == null ? "" : change.story())
        .csvOnly("cause", change -> change.cause().key())
        .csvOnly("fingerprint", Change::fingerprint)
        .csvOnly("user", Change::user)
        .csvOnly("first_day", Change::firstDay);
  }
}
