package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.querytab.alerting.delivery.AlertLog;
import dev.querytab.alerting.detect.BudgetStatus;
import dev.querytab.alerting.detect.Budgets;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.ingest.collect.SourceView;
import dev.querytab.ingest.collect.ViewStatus;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What someone should look at today, the most pressing first.
 *
 * @param allClear what was checked, to show if there are no items
 */
public record Attention(List<Item> items, String allClear) {
  /** An urgent item is something that has gone wrong, not one that might. */
  public record Item(boolean urgent, String title, String detail, String href) {}

  private static final int ALERT_DAYS = 7;
  private static final double LEAST_UNOWNED_SHARE = 0.01;

  static Attention of(PageRequest request) {
    List<BudgetStatus> budgets = budgets(request);
    List<Item> items =
        Stream.of(
                collection(request),
                atRisk(request, budgets),
                unmatched(request, budgets),
                alerts(request),
                reopened(request),
                unowned(request))
            .flatMap(Optional::stream)
            .toList();
    long unknown = budgets.stream().filter(BudgetStatus::isOutlookUnknown).count();
    String ofBudgets =
        budgets.isEmpty()
            ? "No budget is set for this spend"
            : unknown > 0
                ? "There is too little data to judge " + Formats.count(unknown, "budget")
                : "Budgets are on plan";
    return new Attention(
        items,
        "%s. No unusual spend was reported in %s days, no collection is failing, and no fix has come back."
            .formatted(ofBudgets, ALERT_DAYS));
  }

  private static Optional<Item> collection(PageRequest request) {
    List<ViewStatus> failed =
        StoreState.of(request.session()).statuses().stream().filter(ViewStatus::failed).toList();
    return failed.stream()
        .min(Comparator.comparing(status -> status.view() != SourceView.JOBS))
        .map(
            first ->
                new Item(
                    true,
                    "Collection is failing",
                    first.source() + ", " + first.view().subject() + more(failed),
                    "/status"));
  }

  /** Those that have each of the filter's conditions, and so all of them without a filter. */
  private static List<BudgetStatus> budgets(PageRequest request) {
    ReadSession session = request.session();
    LocalDate today = LocalDate.ofInstant(session.now(), session.settings().zone());
    SetMultimap<Dimension, Condition> wanted = HashMultimap.create();
    request
        .filter()
        .withDaysAsPeriod()
        .conditions()
        .forEach(each -> wanted.put(each.dimension(), each));
    return Budgets.all(session).stream()
        .filter(
            budget ->
                wanted.asMap().values().stream()
                    .noneMatch(
                        alternatives -> Collections.disjoint(alternatives, budget.conditions())))
        .map(budget -> BudgetStatus.of(session, budget, today))
        .toList();
  }

  private static Optional<Item> atRisk(PageRequest request, List<BudgetStatus> budgets) {
    List<BudgetStatus> atRisk =
        budgets.stream()
            .filter(status -> status.runsOut() != null)
            .sorted(Comparator.comparing(status -> requireNonNull(status.runsOut())))
            .toList();
    if (atRisk.isEmpty()) {
      return Optional.empty();
    }
    BudgetStatus first = atRisk.get(0);
    long over = atRisk.stream().filter(BudgetStatus::over).count();
    String state =
        over == atRisk.size() ? " used up" : over == 0 ? " at risk" : " used up or at risk";
    return Optional.of(
        new Item(
            over > 0,
            Formats.count(atRisk.size(), "budget") + state,
            quoted(first)
                + (first.over() ? " ran out on " : " is forecast to run out on ")
                + Formats.day(requireNonNull(first.runsOut()))
                + more(atRisk),
            request.url().to("/budgets").where(List.of()).href()));
  }

  private static Optional<Item> unmatched(PageRequest request, List<BudgetStatus> budgets) {
    List<BudgetStatus> unmatched =
        budgets.stream().filter(status -> status.warning() != null).toList();
    return unmatched.stream()
        .findFirst()
        .map(
            first ->
                new Item(
                    false,
                    unmatched.size() == 1
                        ? "A budget matches no job"
                        : unmatched.size() + " budgets match no job",
                    quoted(first) + more(unmatched) + ": " + first.warning(),
                    request.url().to("/budgets").where(List.of()).href()));
  }

  private static String quoted(BudgetStatus status) {
    return "“" + status.budget().name() + "”";
  }

  /** Alerts on budgets and collection are left out, since their present state has an item. */
  private static Optional<Item> alerts(PageRequest request) {
    ReadSession session = request.session();
    Instant since = session.now().minus(Duration.ofDays(ALERT_DAYS));
    List<AlertLog.Entry> alerts =
        AlertLog.since(session.handle(), since, Integer.MAX_VALUE).stream()
            .filter(entry -> entry.kind().isAnomaly())
            .toList();
    // The log does not say whose spend an alert was about, so no filter can narrow them.
    String scope = request.filter().conditions().isEmpty() ? "" : ", on any spend";
    return alerts.stream()
        .findFirst()
        .map(
            newest ->
                new Item(
                    false,
                    Formats.count(alerts.size(), "alert")
                        + " in the last "
                        + ALERT_DAYS
                        + " days"
                        + scope,
                    Accounts.shorten(newest.text().lines().findFirst().orElse("")),
                    "/alerts"));
  }

  private static Optional<Item> reopened(PageRequest request) {
    List<Finding> back =
        SavingsReport.of(request.session()).openFindings(request.filter().conditions()).stream()
            .filter(open -> open.reopened() != null)
            .map(OpenFinding::finding)
            .toList();
    return back.stream()
        .findFirst()
        .map(
            first ->
                new Item(
                    false,
                    back.size() == 1 ? "A fix did not hold" : back.size() + " fixes did not hold",
                    Accounts.shorten(first.title()) + more(back),
                    (back.size() == 1
                            ? FindingPage.url(request, first.id())
                            : request.to("/savings"))
                        .href()));
  }

  private static Optional<Item> unowned(PageRequest request) {
    Spend spend = request.spend();
    Breakdown unowned = spend.unowned(1);
    Double share = unowned.total().shareOf(spend.total());
    if (share == null || share < LEAST_UNOWNED_SHARE || unowned.rows().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Item(
            false,
            request.cost(unowned.total())
                + (spend.ofUnknownTeam().jobs() == 0 ? " has no team" : " has no known team"),
            Formats.wholePercent(share)
                + " of compute, led by "
                + Accounts.shorten(unowned.rows().get(0).name()),
            request.to("/explore").with("by", "user").and(Kind.TEAM.dimension(), null).href()));
  }

  private static String more(List<?> all) {
    return all.size() > 1 ? ", and " + (all.size() - 1) + " more" : "";
  }
}
