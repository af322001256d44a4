package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.UnexaminedWork;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A materialized view whose refreshes cost more than it could have saved its readers. */
final class CostlyRefresh implements SavingsRule {
  /** Refreshes that do not name their view are raised only from this fraction of all compute. */
  private static final double NOTABLE_SHARE = 0.2;

  private static final String RISK =
      "Queries on a view that is behind cost more and take longer. One with max_staleness or a non-incremental definition needs its refreshes, and may fail without them.";

  @Override
  public String title() {
    return "Materialized views that cost more than they save";
  }

  @Override
  public boolean isFixedByStopping() {
    return true;
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    context.noteGapsInJobs();
    Map<String, List<RecurringWork>> byView = new TreeMap<>();
    for (RecurringWork work : inputs.allWork()) {
      if (work.recurs() && work.refreshesView()) {
        byView.computeIfAbsent(viewOf(inputs, work), view -> new ArrayList<>()).add(work);
      }
    }
    byView.forEach(
        (view, refreshes) -> {
          if (view.isEmpty()) {
            examineUnnamed(context, refreshes);
          } else if (context.seesReads(RunRate.MONTH)) {
            examine(context, view, refreshes);
          }
        });
  }

  private static String viewOf(RuleInputs inputs, RecurringWork refresh) {
    return Stream.concat(
            refresh.tablesWritten().stream(),
            refresh.tablesRead().stream()
                .map(inputs::table)
                .filter(table -> table != null && table.isMaterializedView())
                .map(StoredTable::name))
        .findFirst()
        .orElse("");
  }

  private static void examine(RuleContext context, String view, List<RecurringWork> refreshes) {
    RuleInputs inputs = context.inputs();
    Set<String> bases =
        refreshes.stream()
            .flatMap(work -> work.tablesRead().stream())
            .filter(table -> !table.equals(view))
            .collect(Collectors.toCollection(TreeSet::new));
    if (bases.isEmpty() || bases.stream().anyMatch(base -> inputs.size(base) == null)) {
      context.couldNotCheck(view, "the size of the tables beneath it is unknown");
      return;
    }
    long size = bases.stream().mapToLong(base -> requireNonNull(inputs.size(base))).sum();
    // BigQuery may have answered any query on the tables beneath from the view.
    List<RecurringWork> readers =
        Stream.concat(Stream.of(view), bases.stream())
            .flatMap(table -> inputs.readers(table).stream())
            .distinct()
            .filter(work -> !work.refreshesView())
            .toList();
    List<UnexaminedWork.Use> others =
        Stream.concat(Stream.of(view), bases.stream()).map(inputs.unexamined()::of).toList();
    if (others.stream().anyMatch(use -> use.regularReaders() > 0)) {
      context.couldNotCheck(view, SharedPhrases.UNEXAMINED_READERS);
      return;
    }
    // One that reads several of the tables counts for each, which lowers the saving.
    long otherReads = others.stream().mapToLong(UnexaminedWork.Use::readRuns).sum();
    long reads = readers.stream().mapToLong(RecurringWork::monthlyRuns).sum() + otherReads;
    BigDecimal fullRead =
        inputs
            .pricing()
            .onDemand(refreshes.get(0).parts().get(0).group().billing().facts().location(), size);
    BigDecimal cost = RecurringWork.monthlySum(refreshes, RecurringWork.ON_DEMAND);
    if (fullRead == null
        || others.stream().anyMatch(UnexaminedWork.Use::reserved)
        || Stream.concat(refreshes.stream(), readers.stream())
            .anyMatch(RecurringWork::usesReservation)) {
      context.couldNotCheck(
          view, "only on-demand refreshes and reads can be weighed against each other");
      return;
    }
    // Google fails some views over streamed rows after three days without a refresh.
    boolean mayStop = bases.stream().allMatch(inputs::isKnownUnstreamed);
    long wholeReads = reads + (mayStop ? 0 : RunRate.MONTH);
    BigDecimal without = fullRead.multiply(BigDecimal.valueOf(wholeReads));
    FindingBuilder finding =
        FindingBuilder.aboutTable(
                view,
                (mayStop ? "Stop refreshing " : "Refresh only daily ")
                    + SharedPhrases.shortName(view)
                    + ", which costs more than it saves")
            .affecting(refreshes)
            .atStake(cost)
            .because(
                "Refreshing it costs %s a month. %s a month read it or %s.",
                context.rounded(cost),
                (otherReads > 0 ? "Up to " : "") + Formats.count(reads, "query"),
                SharedPhrases.shortNames(bases))
            .saves(SavingClaim.added(without))
            .arithmetic(
                "%s of refreshes − %s × %s = %s",
                context.money(cost),
                Formats.count(wholeReads, "whole read"),
                context.money(fullRead),
                context.money(cost.subtract(without)))
            .assuming(
                "Afterwards each of those queries, and any daily refresh, reads all "
                    + Formats.bytes(size)
                    + " beneath the view, which is the worst case.")
            .assuming(inputs.visibility().caveat(RunRate.MONTH))
            .fix(
                mayStop
                    ? "Turn automatic refresh off. Turning it on again undoes this."
                    : "Lengthen its interval to a day. Its tables may be streamed into, so do not turn refresh off.",
                SharedPhrases.setOption(
                    "MATERIALIZED VIEW",
                    view,
                    mayStop ? "enable_refresh = false" : "refresh_interval_minutes = 1440"))
            .risk(RISK);
    refreshes.forEach(
        work -> finding.saves(SavingClaim.on(work, work.monthly(RecurringWork.ON_DEMAND))));
    context.found(finding);
  }

  private static void examineUnnamed(RuleContext context, List<RecurringWork> refreshes) {
    RuleInputs inputs = context.inputs();
    context.couldNotCheck("some refresh jobs do not name their view");
    double share = RecurringWork.roughMonthlySum(refreshes) / inputs.costliest().roughMonthly();
    if (share >= NOTABLE_SHARE) {
      FindingBuilder finding =
          new FindingBuilder(
                  FindingSubject.named(
                      FindingSubject.Kind.JOBS, "refreshes", "Materialized view refreshes"),
                  "Refresh materialized views less often: refreshes are "
                      + Formats.wholePercent(share)
                      + " of compute")
              .affecting(refreshes)
              .atStake(RecurringWork.monthlySum(refreshes, RecurringWork.ALL))
              .noSavingBecause("the jobs do not say which view they refreshed or who reads it.")
              .fix(
                  "Find the views in INFORMATION_SCHEMA.MATERIALIZED_VIEWS, and raise the option refresh_interval_minutes of any that is read less often than it is refreshed.")
              .risk(RISK);
      refreshes.forEach(
          work ->
              finding.because("Refreshes cost " + context.spent(work, RecurringWork.ALL) + "."));
      context.found(finding);
    }
  }
}
