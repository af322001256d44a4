package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.WorkloadList;
import dev.querytab.analysis.explain.WorkloadRow;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.workloads.RunTotals;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.model.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The output of the {@code workloads} command: every workload, costliest first. */
public final class WorkloadsAnswer {

  static final DataTable.Columns<RunTotals> RUNS =
      new DataTable.Columns<RunTotals>()
          .add("runs", "Runs", Display.COUNT, RunTotals::runs)
          .add("cost_per_run", "Per run", Display.UNIT_MONEY, RunTotals::costPerRun);

  static final DataTable.Columns<WorkloadRow> ROWS =
      new DataTable.Columns<WorkloadRow>()
          .add("key", row -> row.key().key())
          .add("name", "Workload", Display.TEXT, WorkloadRow::name)
          .add("kind", row -> row.key().kind().key())
          .add("owner", "Owner", Display.TEXT, WorkloadRow::owner)
          .add("cost", "Cost", Display.MONEY, WorkloadRow::cost)
          .add("previous_cost", WorkloadRow::previousCost)
          .add("like_for_like_delta", "Change", Display.CHANGE, WorkloadRow::change)
          .addAll(RUNS, WorkloadRow::tally)
          .add("estimated_cost", row -> row.tally().totals().estimatedCost())
          .add(
              "unpriced_jobs",
              "Unpriced",
              Display.COUNT,
              row -> row.tally().totals().unpricedJobs());

  private WorkloadsAnswer() {}

  /** A terminal has the key last, where its length pushes no figure out of sight. */
  public static Answer of(PeriodComparison comparison, boolean forTerminal) {
    WorkloadList list = new WorkloadList(comparison);
    List<WorkloadRow> rows = list.rows(WorkloadList.Sort.COST, 0, Spend.ALL_ROWS);
    DataTable.Columns<WorkloadRow> columns =
        new DataTable.Columns<WorkloadRow>().addAll(ROWS, row -> row);
    if (forTerminal) {
      columns.add("key", "Key", Display.TEXT, row -> row.key().key());
    }
    DataTable table = columns.from(rows);
    ObjectNode json = header(comparison);
    json.set("cost", Json.value(list.total().cost()));
    json.set("previous_cost", Json.value(list.previousTotal().cost()));
    json.putPOJO("rows", table);
    String headline =
        "Compute: %s%s in %s, %s"
            .formatted(
                comparison.now().atLeast(),
                comparison.now().session().settings().formats().exact().money(list.total().cost()),
                Formats.count(rows.size(), "workload"),
                Formats.period(comparison.now().filter().period()));
    return new Answer(headline, json, table, notes(comparison, SpendNotes.all(comparison.now())));
  }

  /** Adds to the caveats on some spend those on which times its change compares. */
  public static List<String> notes(PeriodComparison comparison, List<String> ofSpend) {
    List<String> notes = new ArrayList<>(ofSpend);
    Optional.ofNullable(comparison.timesLeftOut()).ifPresent(notes::add);
    Optional.ofNullable(comparison.ofWorkloads().unevenDaysNote())
        .ifPresent(note -> notes.add(0, note));
    return notes;
  }

  static ObjectNode header(PeriodComparison comparison) {
    Period earlier = comparison.before().filter().period();
    return Answer.header(comparison.now().filter(), comparison.now().session())
        .put("previous_from", earlier.from().toString())
        .put("previous_to", earlier.to().toString());
  }
}
