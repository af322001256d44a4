package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Identifiers;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A materialized view whose refreshes cost more than it could have saved its readers. */
final class CostlyRefresh implements SavingsRule {
  /** Where the view is not named, refreshes are raised only when they are this much of the bill. */
  private static final double NOTABLE_SHARE = 0.2;

  private static final String RISK =
      "Queries on a view that is behind cost more and take longer. One with max_staleness or a non-incremental definition needs its refreshes, and may fail without them.";

  @Override
  public String title() {
    return "Materialized views that cost more than they save";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    inputs.gapsInWork().forEach(context::couldNotCheck);
    Map<String, List<RecurringWork>> byView = new TreeMap<>();
    for (RecurringWork work : inputs.works()) {
      if (work.runRate().recurring() && work.groups().anyMatch(JobGroup::isViewRefresh)) {
        byView.computeIfAbsent(viewOf(inputs, work), view -> new ArrayList<>()).add(work);
      }
    }
    byView.forEach(
        (view, refreshes) -> {
          if (view.isEmpty()) {
            unnamed(context, refreshes);
          } else if (context.seesReads(RunRate.MONTH)) {
            weigh(context, view, refreshes);
          }
        });
  }

  private static String viewOf(RuleInputs inputs, RecurringWork refresh) {
    return Stream.concat(
            refresh.tablesWritten().stream(),
            refresh.tablesRead().stream()
                .filter(
                    name ->
                        Optional.ofNullable(inputs.table(name))
                            .filter(StoredTable::isMaterializedView)
                            .isPresent()))
        .findFirst()
        .orElse("");
  }

  private static void weigh(RuleContext context, String view, List<RecurringWork> refreshes) {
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
    List<RecurringWork> users =
        Stream.concat(Stream.of(view), bases.stream())
            .flatMap(table -> inputs.readers(table).stream())
            .distinct()
            .filter(work -> work.groups().noneMatch(JobGroup::isViewRefresh))
            .toList();
    long uses = users.stream().mapToLong(RecurringWork::monthlyRuns).sum();
    BigDecimal fullRead =
        inputs
            .session()
            .pricing()
            .onDemand(refreshes.get(0).parts().get(0).group().billing().facts().location(), size);
    BigDecimal cost = RuleContext.monthly(refreshes, RecurringWork.ON_DEMAND);
    if (fullRead == null
        || Stream.concat(refreshes.stream(), users.stream())
            .anyMatch(work -> work.runs(RecurringWork.RESERVED) > 0)) {
      context.couldNotCheck(
          view, "only on-demand refreshes and reads can be weighed against each other");
      return;
    }
    // Google fails some views over streamed rows after three days without a refresh.
    boolean mayStop = bases.stream().allMatch(inputs::isKnownUnstreamed);
    long wholeReads = uses + (mayStop ? 0 : RunRate.MONTH);
    BigDecimal without = fullRead.multiply(BigDecimal.valueOf(wholeReads));
    FindingBuilder draft =
        FindingBuilder.aboutTable(
                view,
                (mayStop ? "Stop refreshing " : "Refresh only daily ")
                    + SharedPhrases.brief(view)
                    + ", which costs more than it saves")
            .touching(refreshes)
            .atStake(cost)
            .because(
                "Refreshing it costs "
                    + context.money(cost)
                    + " a month. "
                    + Formats.count(uses, "query")
                    + " a month read it or "
                    + Formats.some(bases.stream().map(SharedPhrases::brief).toList())
                    + ".")
            .saves(SavingClaim.added(without))
            .sum(
                context.money(cost)
                    + " of refreshes − "
                    + Formats.count(wholeReads, "whole read")
                    + " × "
                    + context.money(fullRead)
                    + " = "
                    + context.money(cost.subtract(without)))
            .assuming(
                "Afterwards each of those queries, and any daily refresh, reads all "
                    + Formats.bytes(size)
                    + " beneath the view, which is the worst case.")
            .assuming(inputs.visibility().limits(RunRate.MONTH))
            .fix(
                mayStop
                    ? "Turn automatic refresh off. Turning it on again undoes this."
                    : "Lengthen its interval to a day. Its tables may be streamed into, so do not turn refresh off.",
                "ALTER MATERIALIZED VIEW "
                    + Identifiers.quote(view)
                    + " SET OPTIONS ("
                    + (mayStop ? "enable_refresh = false" : "refresh_interval_minutes = 1440")
                    + ");")
            .risk(RISK);
    refreshes.forEach(
        work -> draft.saves(SavingClaim.on(work, work.monthly(RecurringWork.ON_DEMAND))));
    context.found(draft);
  }

  private static void unnamed(RuleContext context, List<RecurringWork> refreshes) {
    RuleInputs inputs = context.inputs();
    context.couldNotCheck("some refresh jobs do not name their view");
    double share =
        refreshes.stream().mapToDouble(RecurringWork::roughMonthly).sum()
            / inputs.works().stream().mapToDouble(RecurringWork::roughMonthly).sum();
    if (share >= NOTABLE_SHARE) {
      FindingBuilder draft =
          new FindingBuilder(
                  new FindingSubject(
                      FindingSubject.Kind.JOBS, "refreshes", "Materialized view refreshes"),
                  "Refresh materialized views less often: refreshes are "
                      + Formats.wholePercent(share)
                      + " of compute")
              .touching(refreshes)
              .atStake(RuleContext.monthly(refreshes, RecurringWork.ALL))
              .sum(
                  "No saving is given, because the jobs do not say which view they refreshed or who reads it.")
              .fix(
                  "Find the views in INFORMATION_SCHEMA.MATERIALIZED_VIEWS, and raise the option refresh_interval_minutes of any that is read less often than it is refreshed.",
                  null)
              .risk(RISK);
      refreshes.forEach(
          work -> draft.because("Refreshes cost " + context.spent(work, RecurringWork.ALL) + "."));
      context.found(draft);
    }
  }
}
