package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.FreeTier;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The output of the {@code spend} command: compute cost by one dimension. */
public final class SpendAnswer {
  private static final DataTable.Columns<Totals> TOTALS =
      new DataTable.Columns<Totals>()
          .add("cost", "Cost", Display.MONEY, Totals::cost)
          .add("jobs", "Jobs", Display.COUNT, Totals::jobs)
          .add("bytes_billed", "Billed", Display.BYTES, Totals::bytesBilled)
          .add("slot_ms", Totals::slotMs)
          .add("cache_hits", "Cache hits", Display.COUNT, Totals::cacheHits)
          .add("unpriced_jobs", "Unpriced", Display.COUNT, Totals::unpricedJobs)
          .add("failed_jobs", "Failed", Display.COUNT, Totals::failedJobs)
          .add("estimated_cost", "Of which estimated", Display.MONEY, Totals::estimatedCost);

  private SpendAnswer() {}

  public static Answer of(ReadSession session, Filter filter, Dimension by) {
    Spend spend = new Spend(session, filter);
    Breakdown breakdown = spend.by(by, Spend.ALL_ROWS);
    Formats formats = session.settings().formats().exact();
    DataTable table =
        columns(spend, by).addAll(TOTALS, Breakdown.Line::totals).from(breakdown.rows());
    BigDecimal freeTier = FreeTier.credit(session, filter);

    ObjectNode json = Answer.header(filter, session).put("by", by.toString());
    json.set("total", TOTALS.json(breakdown.total()));
    json.putPOJO("rows", table);
    json.set("free_tier_credit", Json.value(breakdown.total().cost() == null ? null : freeTier));
    json.put("unfinished_jobs", session.summary().unfinishedIn(filter.period()));
    addDays(json.putArray("uncollected_days"), spend, Coverage.Extent.MISSING);
    addDays(json.putArray("partial_days"), spend, Coverage.Extent.PARTIAL);

    List<String> notes = new ArrayList<>(SpendNotes.all(spend));
    notes.addAll(SpendNotes.of(spend, breakdown));
    if (by.splitsJobs()) {
      notes.add(SpendNotes.SHARED_BY_TABLE);
    }
    if (freeTier != null && freeTier.signum() > 0) {
      notes.add(FreeTier.sentence(freeTier, formats));
    }
    Totals total = breakdown.total();
    String headline =
        "Compute: "
            + spend.atLeast()
            + formats.money(total.cost())
            + (total.cost() == null && total.jobs() == 0
                ? ""
                : " for " + Formats.count(total.jobs(), "job"))
            + ", "
            + Formats.period(filter.period())
            + " ("
            + filter.period().zone()
            + ")";
    return new Answer(headline, json, table, notes);
  }

  private static void addDays(ArrayNode days, Spend spend, Coverage.Extent extent) {
    spend.days().stream()
        .filter(day -> day.extent() == extent)
        .forEach(day -> days.add(day.day().toString()));
  }

  private static DataTable.Columns<Breakdown.Line> columns(Spend spend, Dimension by) {
    DataTable.Columns<Breakdown.Line> columns =
        new DataTable.Columns<Breakdown.Line>()
            .add(
                "key",
                by.kind() == Dimension.Kind.FINGERPRINT ? "Fingerprint" : null,
                Display.TEXT,
                Breakdown.Line::key)
            .add("name", by.title(), Display.TEXT, Breakdown.Line::name);
    if (by.kind() == Dimension.Kind.USER) {
      columns.add(
          "account",
          "Account",
          Display.TEXT,
          line ->
              line.key() == null || line.key().equals(Condition.IDLE)
                  ? null
                  : Accounts.typeOf(line.key()));
    }
    if (by.kind() == Dimension.Kind.DAY) {
      Map<String, String> extents =
          spend.days().stream()
              .collect(
                  Collectors.toMap(
                      day -> day.day().toString(),
                      day -> day.extent().name().toLowerCase(Locale.ROOT)));
      columns.add("coverage", "Coverage", Display.TEXT, line -> extents.get(line.key()));
    }
    return columns;
  }
}
