package dev.querytab.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Pace;
import dev.querytab.evidence.StoredTable;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Identifiers;
import dev.querytab.usage.Profile;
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
final class CostlyRefresh implements Rule {
  /** Where the view is not named, refreshes are raised only when they are this much of the bill. */
  private static final double NOTABLE_SHARE = 0.2;

  private static final String RISK =
      "Queries on a view that is behind cost more and take longer. One with max_staleness or a non-incremental definition needs its refreshes, and may fail without them.";

  @Override
  public String title() {
    return "Materialized views that cost more than they save";
  }

  @Override
  public void check(Inquiry inquiry) {
    Evidence evidence = inquiry.evidence();
    evidence.gapsInWork().forEach(inquiry::couldNotCheck);
    Map<String, List<Work>> byView = new TreeMap<>();
    for (Work work : evidence.works()) {
      if (work.pace().recurring() && work.profiles().anyMatch(Profile::isViewRefresh)) {
        byView.computeIfAbsent(viewOf(evidence, work), view -> new ArrayList<>()).add(work);
      }
    }
    byView.forEach(
        (view, refreshes) -> {
          if (view.isEmpty()) {
            unnamed(inquiry, refreshes);
          } else if (inquiry.seesReads(Pace.MONTH)) {
            weigh(inquiry, view, refreshes);
          }
        });
  }

  private static String viewOf(Evidence evidence, Work refresh) {
    return Stream.concat(
            refresh.tablesWritten().stream(),
            refresh.tablesRead().stream()
                .filter(
                    name ->
                        Optional.ofNullable(evidence.table(name))
                            .filter(StoredTable::isMaterializedView)
                            .isPresent()))
        .findFirst()
        .orElse("");
  }

  private static void weigh(Inquiry inquiry, String view, List<Work> refreshes) {
    Evidence evidence = inquiry.evidence();
    Set<String> bases =
        refreshes.stream()
            .flatMap(work -> work.tablesRead().stream())
            .filter(table -> !table.equals(view))
            .collect(Collectors.toCollection(TreeSet::new));
    if (bases.isEmpty() || bases.stream().anyMatch(base -> evidence.size(base) == null)) {
      inquiry.couldNotCheck(view, "the size of the tables beneath it is unknown");
      return;
    }
    long size = bases.stream().mapToLong(base -> requireNonNull(evidence.size(base))).sum();
    // BigQuery may have answered any query on the tables beneath from the view.
    List<Work> users =
        Stream.concat(Stream.of(view), bases.stream())
            .flatMap(table -> evidence.readers(table).stream())
            .distinct()
            .filter(work -> work.profiles().noneMatch(Profile::isViewRefresh))
            .toList();
    long uses = users.stream().mapToLong(Work::monthlyRuns).sum();
    BigDecimal fullRead =
        evidence
            .reading()
            .pricing()
            .onDemand(refreshes.get(0).parts().get(0).profile().billing().facts().location(), size);
    BigDecimal cost = Inquiry.monthly(refreshes, Work.ON_DEMAND);
    if (fullRead == null
        || Stream.concat(refreshes.stream(), users.stream())
            .anyMatch(work -> work.runs(Work.RESERVED) > 0)) {
      inquiry.couldNotCheck(
          view, "only on-demand refreshes and reads can be weighed against each other");
      return;
    }
    // Google fails some views over streamed rows after three days without a refresh.
    boolean mayStop = bases.stream().allMatch(evidence::isKnownUnstreamed);
    long wholeReads = uses + (mayStop ? 0 : Pace.MONTH);
    BigDecimal without = fullRead.multiply(BigDecimal.valueOf(wholeReads));
    Draft draft =
        Draft.aboutTable(
                view,
                (mayStop ? "Stop refreshing " : "Refresh only daily ")
                    + Phrases.brief(view)
                    + ", which costs more than it saves")
            .touching(refreshes)
            .atStake(cost)
            .because(
                "Refreshing it costs "
                    + inquiry.money(cost)
                    + " a month. "
                    + Formats.count(uses, "query")
                    + " a month read it or "
                    + Formats.some(bases.stream().map(Phrases::brief).toList())
                    + ".")
            .saves(Claim.added(without))
            .sum(
                inquiry.money(cost)
                    + " of refreshes − "
                    + Formats.count(wholeReads, "whole read")
                    + " × "
                    + inquiry.money(fullRead)
                    + " = "
                    + inquiry.money(cost.subtract(without)))
            .assuming(
                "Afterwards each of those queries, and any daily refresh, reads all "
                    + Formats.bytes(size)
                    + " beneath the view, which is the worst case.")
            .assuming(evidence.sight().limits(Pace.MONTH))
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
    refreshes.forEach(work -> draft.saves(Claim.on(work, work.monthly(Work.ON_DEMAND))));
    inquiry.found(draft);
  }

  private static void unnamed(Inquiry inquiry, List<Work> refreshes) {
    Evidence evidence = inquiry.evidence();
    inquiry.couldNotCheck("some refresh jobs do not name their view");
    double share =
        refreshes.stream().mapToDouble(Work::roughMonthly).sum()
            / evidence.works().stream().mapToDouble(Work::roughMonthly).sum();
    if (share >= NOTABLE_SHARE) {
      Draft draft =
          new Draft(
                  new Subject(Subject.Kind.JOBS, "refreshes", "Materialized view refreshes"),
                  "Refresh materialized views less often: refreshes are "
                      + Formats.wholePercent(share)
                      + " of compute")
              .touching(refreshes)
              .atStake(Inquiry.monthly(refreshes, Work.ALL))
              .sum(
                  "No saving is given, because the jobs do not say which view they refreshed or who reads it.")
              .fix(
                  "Find the views in INFORMATION_SCHEMA.MATERIALIZED_VIEWS, and raise the option refresh_interval_minutes of any that is read less often than it is refreshed.",
                  null)
              .risk(RISK);
      refreshes.forEach(
          work -> draft.because("Refreshes cost " + inquiry.spent(work, Work.ALL) + "."));
      inquiry.found(draft);
    }
  }
}
