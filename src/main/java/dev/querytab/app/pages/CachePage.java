package dev.querytab.app.pages;

import dev.querytab.analysis.resultcache.CacheAnalysis;
import dev.querytab.analysis.resultcache.CacheMissReason;
import dev.querytab.analysis.resultcache.CacheReport;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How often the result cache answered, and why it did not. */
public final class CachePage {
  private static final int ROWS = 15;

  private CachePage() {}

  public static Page of(PageRequest request) {
    CacheAnalysis analysis = new CacheAnalysis(request.session(), request.filter());
    CacheReport report = analysis.report();
    Formats formats = request.formats();
    List<Page.Stat> stats =
        List.of(
            new Page.Stat(
                "Hit rate",
                Formats.percent(report.hitRate()),
                report.queries() > 0 && report.hitRate() == null
                    ? "most hits cannot be traced to a query"
                    : Formats.count(report.hits())
                        + " of "
                        + Formats.count(report.queries(), "successful SELECT")),
            new Page.Stat(
                "Saved by hits",
                formats.money(report.saved(), true),
                "each valued at its query's mean miss"),
            new Page.Stat(
                "Repeated misses",
                formats.money(report.repeatedCost()),
                "queries that had run before, with the same values or the same hour"));
    String headline =
        report.repeatedCost() == null
            ? "What the cache missed could not be checked."
            : "Queries that had run before cost "
                + formats.money(report.repeatedCost())
                + " to run again.";
    List<Panel> panels =
        List.of(
            reasons(request, report.misses()),
            lines(request, analysis, "queries", "By query", Dimension.Kind.FINGERPRINT),
            lines(request, analysis, "users", "By user", Dimension.Kind.USER));
    return new Page("Cache", headline, stats, panels, report.notes(), true);
  }

  static Panel reasons(PageRequest request, List<CacheReport.Misses> misses) {
    GridBuilder<CacheReport.Misses> listing =
        new GridBuilder<>(misses)
            .text("reason", "Reason", miss -> miss.reason().key())
            .style("advice")
            .shownAs(miss -> reason(miss.reason(), miss.culprit()))
            .detail(miss -> miss.reason().advice())
            .add("jobs", "Misses", Display.COUNT, CacheReport.Misses::jobs)
            .minor()
            .add("cost", "Cost", Display.MONEY, CacheReport.Misses::cost);
    return new Panel("reasons", "Why the cache did not answer")
        .rows(request, listing, "No repeated miss was found here.");
  }

  private static Panel lines(
      PageRequest request, CacheAnalysis analysis, String id, String title, Dimension.Kind kind) {
    Dimension dimension = kind.dimension();
    GridBuilder<CacheReport.Line> listing =
        new GridBuilder<>(analysis.by(dimension, request.limit(id, ROWS)))
            .csvOnly("key", CacheReport.Line::key)
            .text("name", dimension.title(), CacheReport.Line::name)
            .link(line -> request.url().and(dimension, line.key()))
            .open(line -> request.detail(dimension, line.key()))
            .bar(line -> line.repeatedCost() == null ? 0 : line.repeatedCost().doubleValue())
            .text(
                "main_reason",
                "Main reason",
                line ->
                    line.mainReason() == null ? null : reason(line.mainReason(), line.culprit()))
            .minor()
            .add("queries", "SELECTs", Display.COUNT, CacheReport.Line::queries)
            .minor()
            .add("hit_rate", "Hit rate", Display.SHARE, CacheReport.Line::hitRate)
            .add("cost", "Repeats cost", Display.MONEY, CacheReport.Line::repeatedCost);
    return new Panel(id, title).rows(request, listing, "There are no successful SELECTs here.");
  }

  private static String reason(CacheMissReason reason, @Nullable String culprit) {
    return reason.title() + (culprit == null ? "" : ": " + culprit);
  }
}
