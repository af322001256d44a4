package dev.querytab.app.output;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.WorkloadList;
import dev.querytab.analysis.explain.WorkloadRow;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.workloads.RunTotals;
import dev.querytab.analysis.workloads.Version;
import dev.querytab.analysis.workloads.Versions;
import dev.querytab.analysis.workloads.WorkloadDetails;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.Environment;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One workload in a period, for {@code workloads show} and for its page.
 *
 * @param comparison of all the workloads, so that the row is the one in their list
 * @param versions none for a workload that cannot be edited
 */
public record WorkloadAnswer(
    PeriodComparison comparison,
    WorkloadRow row,
    WorkloadDetails details,
    List<Version> versions,
    Map<Environment, RunTotals> environments) {

  private static final Dimension WORKLOAD = Dimension.Kind.WORKLOAD.dimension();

  private static final DataTable.Columns<RunTotals> COST_AND_RUNS =
      new DataTable.Columns<RunTotals>()
          .add("cost", "Cost", Display.MONEY, tally -> tally.totals().cost())
          .addAll(WorkloadsAnswer.RUNS, tally -> tally);

  private static final DataTable.Columns<Map.Entry<Environment, RunTotals>> ENVIRONMENTS =
      new DataTable.Columns<Map.Entry<Environment, RunTotals>>()
          .add("name", environment -> environment.getKey().key())
          .addAll(COST_AND_RUNS, Map.Entry::getValue);

  public static WorkloadAnswer of(PeriodComparison comparison, String key) {
    ReadSession session = comparison.now().session();
    if (!session.workloads().knows(key)) {
      throw new InputException(session.workloads().noSuchWorkload(key));
    }
    WorkloadDetails details = new WorkloadDetails(comparison.now(), key);
    return new WorkloadAnswer(
        comparison,
        new WorkloadList(comparison).row(key),
        details,
        Versions.canBeEdited(key) ? details.versions() : List.of(),
        details.environments());
  }

  /** Its table has the versions. */
  public Answer answer() {
    DataTable table =
        new DataTable.Columns<Version>()
            .add(
                "first_seen",
                "Version since",
                Display.TEXT,
                version -> period().dayOf(version.firstSeen()))
            .addAll(COST_AND_RUNS, Version::tally)
            .add("edited", version -> version.edit() != null)
            .from(versions.isEmpty() ? details.versions() : versions);
    ObjectNode json = WorkloadsAnswer.header(comparison);
    json.setAll((ObjectNode) WorkloadsAnswer.ROWS.json(row));
    json.put("url", session().workloads().describe(details.key()).url());
    json.set("versions", table.json());
    json.set("environments", ENVIRONMENTS.from(environments.entrySet()).json());
    Spend own =
        new Spend(session(), comparison.now().filter().and(new Condition(WORKLOAD, details.key())));
    return new Answer(headline(), json, table, WorkloadsAnswer.notes(comparison, own));
  }

  /** For a terminal: what the JSON has, and the headline and the table do not. */
  public List<String> facts() {
    List<String> facts = new ArrayList<>();
    facts.add(
        "%s: %s against %s"
            .formatted(
                Formats.period(period()),
                formats().signedMoney(row.change()),
                Formats.period(comparison.before().filter().period())));
    facts.add("Owner: " + requireNonNullElse(row.owner(), Formats.UNKNOWN));
    environments.forEach(
        (environment, tally) -> facts.add(environment.title() + ": " + costInRuns(tally)));
    return facts;
  }

  /** What it cost, and its last edit in the period or else its trend. */
  public String headline() {
    BigDecimal cost = row.cost();
    if (cost == null) {
      return "The cost of " + row.name() + " is unknown.";
    }
    if (row.tally().totals().jobs() == 0 && cost.signum() == 0) {
      BigDecimal before = requireNonNullElse(row.previousCost(), BigDecimal.ZERO);
      return row.name()
          + " has no runs in this period"
          + (before.signum() == 0
              ? "."
              : ", after " + formats().money(before) + " in the one before.");
    }
    String spent = row.name() + " cost " + costInRuns(row.tally());
    Version latest = versions.isEmpty() ? null : Iterables.getLast(versions);
    if (latest != null && latest.edit() != null && period().range().contains(latest.firstSeen())) {
      return spent + ". " + edited(latest);
    }
    Double share = row.changeShare();
    return share == null || Math.abs(share) < 0.005 || comparison.fromGaps().signum() != 0
        ? spent + "."
        : spent + (share > 0 ? ", up " : ", down ") + Formats.wholePercent(Math.abs(share)) + ".";
  }

  private String edited(Version latest) {
    BigDecimal was = versions.size() < 2 ? null : versions.get(versions.size() - 2).costPerRun();
    String day = "Edited on " + Formats.day(period().dayOf(latest.firstSeen()));
    return was == null || latest.costPerRun() == null
        ? day + "."
        : "%s: %s to %s a run."
            .formatted(day, formats().unitMoney(was), formats().unitMoney(latest.costPerRun()));
  }

  private String costInRuns(RunTotals tally) {
    Totals totals = tally.totals();
    Long runs = tally.runs();
    return (totals.cost() != null && totals.unpricedJobs() * 100 > totals.jobs() ? "at least " : "")
        + formats().money(totals.cost(), totals.estimated())
        + (runs == null || runs == 0 ? "" : " in " + Formats.count(runs, "run"));
  }

  private ReadSession session() {
    return comparison.now().session();
  }

  private Period period() {
    return comparison.now().filter().period();
  }

  private Formats formats() {
    return session().settings().formats();
  }
}
