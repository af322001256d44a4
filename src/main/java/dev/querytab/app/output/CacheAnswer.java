package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.resultcache.CacheAnalysis;
import dev.querytab.analysis.resultcache.CacheReport;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;

/** The output of the {@code cache} command: result cache hits, and why repeated queries missed. */
public final class CacheAnswer {
  /** Which of the answer's tables a terminal or a CSV file gets. JSON has them all. */
  public enum By {
    REASON,
    USER,
    FINGERPRINT
  }

  private static final DataTable.Columns<CacheReport.Misses> MISSES =
      new DataTable.Columns<CacheReport.Misses>()
          .add("reason", misses -> misses.reason().key())
          .add(
              "title",
              "Why a repeated query missed",
              Display.TEXT,
              misses -> misses.reason().title())
          .add("jobs", "Jobs", Display.COUNT, CacheReport.Misses::jobs)
          .add("cost", "Cost", Display.MONEY, CacheReport.Misses::cost)
          .add("unpriced_jobs", "Unpriced", Display.COUNT, CacheReport.Misses::unpricedJobs);

  private CacheAnswer() {}

  public static Answer of(ReadSession session, Filter filter, By by) {
    CacheAnalysis analysis = new CacheAnalysis(session, filter);
    CacheReport report = analysis.report();
    DataTable misses = MISSES.from(report.misses());
    DataTable users =
        lines("User").from(analysis.by(Dimension.Kind.USER.dimension(), Spend.ALL_ROWS));
    DataTable queries =
        lines("Query").from(analysis.by(Dimension.Kind.FINGERPRINT.dimension(), Spend.ALL_ROWS));

    ObjectNode json =
        Answer.header(filter, session).put("queries", report.queries()).put("hits", report.hits());
    json.set("hit_rate", Json.value(report.hitRate()));
    json.set("estimated_saving", Json.value(report.saved()));
    json.set("misses", misses.json());
    json.put("first_runs", report.firstRuns()).put("unchecked_misses", report.uncheckedMisses());
    json.putPOJO("users", users);
    json.putPOJO("fingerprints", queries);

    Formats formats = session.settings().formats().exact();
    String headline =
        "Repeated misses: %s. Hit rate: %s of %s. Saved by hits (an estimate): %s. %s"
            .formatted(
                formats.money(report.repeatedCost()),
                Formats.percent(report.hitRate()),
                Formats.count(report.queries(), "SELECT"),
                formats.money(report.saved()),
                Formats.period(filter.period()));
    DataTable table =
        switch (by) {
          case REASON -> misses;
          case USER -> users;
          case FINGERPRINT -> queries;
        };
    return new Answer(headline, json, table, report.notes());
  }

  private static DataTable.Columns<CacheReport.Line> lines(String heading) {
    return new DataTable.Columns<CacheReport.Line>()
        .add("key", CacheReport.Line::key)
        .add("name", heading, Display.TEXT, CacheReport.Line::name)
        .add("queries", "SELECTs", Display.COUNT, CacheReport.Line::queries)
        .add("hits", CacheReport.Line::hits)
        .add("hit_rate", "Hit rate", Display.SHARE, CacheReport.Line::hitRate)
        .add("repeated_misses", "Repeated misses", Display.COUNT, CacheReport.Line::repeatedMisses)
        .add("cost", "Their cost", Display.MONEY, CacheReport.Line::repeatedCost)
        .add(
            "main_reason",
            "Main reason",
            Display.TEXT,
            line -> line.mainReason() == null ? null : line.mainReason().key())
        .add("culprit", "Culprit", Display.TEXT, CacheReport.Line::culprit);
  }
}
