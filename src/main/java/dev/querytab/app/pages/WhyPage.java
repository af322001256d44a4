package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.explain.ChangeCause;
import dev.querytab.analysis.explain.ChangeExplainer;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.PeriodComparison.Against;
import dev.querytab.analysis.explain.SpendChange;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/** The difference between two periods, cause by cause. */
@Path("/why")
public final class WhyPage {
  @CheckedTemplate(basePath = "pages")
  public record WhyView(Header header, List<Link> tabs, Grid changes, Grid causes, SpendChart chart)
      implements Page {}

  private static final int ROWS = 20;

  private final PageRenderer renderer;

  WhyPage(PageRenderer renderer) {
    this.renderer = renderer;
  }

  @GET
  @PageInfo(
      title = "Why it changed",
      position = 20,
      needsJobs = true,
      options = {"against", "stack"})
  public Response get() {
    return renderer.render(WhyPage::of);
  }

  static PeriodComparison comparison(PageRequest request) {
    return new PeriodComparison(request.spend(), against(request));
  }

  private static Against against(PageRequest request) {
    return request.url().option("against", Against.PREVIOUS);
  }

  public static WhyView of(PageRequest request) {
    PeriodComparison comparison = comparison(request);
    ChangeExplainer explainer = new ChangeExplainer(comparison);
    Spend before = comparison.before();
    Period earlier = before.filter().period();
    BigDecimal gap = comparison.fromGaps();
    Period later = comparison.now().filter().period();
    List<Page.Stat> stats =
        List.of(
            new Page.Stat("Before", request.cost(before.total()), Formats.period(earlier))
                .linking(request.to("/").during(earlier.from(), earlier.to())),
            new Page.Stat(
                    "This period", request.cost(comparison.now().total()), Formats.period(later))
                .linking(request.to("/")),
            new Page.Stat(
                "Difference",
                request.formats().signedMoney(comparison.delta()),
                gap.signum() == 0
                    ? "the exact sum of the changes below"
                    : request.formats().signedMoney(gap) + " of it from what only one period has"));
    String nothing =
        requireNonNullElse(comparison.timesLeftOut(), "Every query cost the same in both periods.");
    List<SpendChange> changes = explainer.all(request.limit("changes", ROWS));
    List<Map.Entry<ChangeCause, Double>> causes =
        explainer.byCause().entrySet().stream()
            .sorted(Map.Entry.<ChangeCause, Double>comparingByValue().reversed())
            .toList();
    GridBuilder<Map.Entry<ChangeCause, Double>> byCause =
        new GridBuilder<>(causes)
            .text("cause", "Cause", cause -> cause.getKey().title())
            .bar(cause -> Math.abs(cause.getValue()))
            .add("delta", "Change", Display.CHANGE, Map.Entry::getValue);
    Period both = new Period(earlier.from(), later.to(), earlier.zone());
    return new WhyView(
        Page.Header.dated(comparison.headline(request.formats()), stats, comparison.notes()),
        request.tabs(
            "changes",
            "against",
            List.of(Against.values()),
            against(request),
            choice ->
                choice == Against.WEEK ? "Against the same weekdays" : "Against the period before"),
        columns(request, changes).ifEmpty(nothing).build(request, "changes"),
        byCause.ifEmpty(nothing).build(request, "causes"),
        SpendChart.of(
            request.under(request.filter().withDaysAsPeriod().during(both)),
            Kind.FINGERPRINT.dimension()));
  }

  static GridBuilder<SpendChange> columns(PageRequest request, List<SpendChange> changes) {
    return new GridBuilder<>(changes)
        .add("delta", "Change", Display.CHANGE, SpendChange::delta)
        .style("lead")
        .text("sentence", "Why", SpendChange::sentence)
        .style("sentence")
        .shownAs(SpendChange::query)
        .link(change -> request.detail(Kind.FINGERPRINT.dimension(), change.fingerprint()))
        .after(change -> change.query() == null ? "" : change.detail())
        .csvOnly("cause", change -> change.cause().key())
        .csvOnly("fingerprint", SpendChange::fingerprint)
        .csvOnly("user", SpendChange::user)
        .csvOnly("first_day", SpendChange::firstDay);
  }
}
