package dev.querytab.app.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.usage.Accounts;
import dev.querytab.app.output.DataTable;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.RuleResult;
import dev.querytab.savings.tracking.FindingLog;
import dev.querytab.savings.tracking.LedgerLine;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The to-do list, what has been saved, and what could not be checked. */
public final class SavingsPage {
  private static final int ROWS = 10;
  private static final int BRIEF_ROWS = 3;

  private static final String NOT_KNOWN = "Not known yet.";

  private SavingsPage() {}

  public static Page of(PageRequest request, Instant now) {
    SavingsReport savings = SavingsReport.of(request.session());
    Formats formats = request.formats();
    List<OpenFinding> todos = savings.todos(request.filter().conditions());
    Map<Boolean, List<OpenFinding>> estimated =
        todos.stream().collect(Collectors.partitioningBy(todo -> todo.counted() != null));
    List<Page.Stat> stats =
        List.of(
            new Page.Stat("On offer", about(request, savings.total(todos)), "a month"),
            new Page.Stat(
                "Realised",
                savings.realised() == null ? "-" : formats.money(savings.realised()),
                savings.realised() == null
                    ? "no fix is measured yet"
                    : "a month"
                        + (savings.promised() == null
                            ? ""
                            : ", against " + formats.money(savings.promised()) + " promised")),
            new Page.Stat(
                "Saved so far",
                savings.savedSoFar() == null ? "-" : formats.money(savings.savedSoFar()),
                "by all fixes of the last year"),
            new Page.Stat(
                "SQL that parses",
                savings.sql().texts() == 0
                    ? "-"
                    : Formats.percent((double) savings.sql().parsed() / savings.sql().texts()),
                "of " + Formats.count(savings.sql().texts(), "query")));
    List<Panel> panels =
        new ArrayList<>(
            List.of(
                list(
                    request,
                    "todo",
                    "To do",
                    requireNonNull(estimated.get(true)),
                    savings.hasLooked()
                        ? "No finding has a saving that we can estimate."
                        : NOT_KNOWN),
                list(
                    request,
                    "look",
                    "Worth a look, without an estimate",
                    requireNonNull(estimated.get(false)),
                    savings.hasLooked() ? "Nothing else was found." : NOT_KNOWN),
                ledger(request, savings)));
    if (!savings.setAside(now).isEmpty()) {
      panels.add(setAside(request, savings.setAside(now)));
    }
    panels.add(checks(request, savings));
    return new Page(
        "Savings",
        savings.headline(todos, formats),
        stats,
        panels,
        Stream.concat(
                savings.notes(request.filter().conditions(), formats).stream(),
                savings.ledgerNotes().stream())
            .toList(),
        false);
  }

  /** The first few under a page's filter, with none if there are none. */
  static Stream<Panel> brief(PageRequest request) {
    List<OpenFinding> todos =
        SavingsReport.of(request.session()).todos(request.filter().conditions());
    return todos.isEmpty()
        ? Stream.of()
        : Stream.of(
            new Panel("todo", "What to change")
                .rows(
                    request,
                    listing(
                        request, todos.stream().limit(request.limit("todo", BRIEF_ROWS)).toList()),
                    "")
                .withLinks(
                    List.of(
                        new Page.Link(
                            todos.size() > BRIEF_ROWS
                                ? "All " + todos.size() + " findings"
                                : "Savings",
                            request.to("/savings")))));
  }

  static String about(PageRequest request, @Nullable BigDecimal estimate) {
    return (estimate == null || estimate.signum() == 0 ? "" : "≈\u00a0")
        + request.formats().money(estimate);
  }

  private static Panel list(
      PageRequest request, String id, String title, List<OpenFinding> todos, String ifEmpty) {
    boolean whole =
        todos.size() <= ROWS || request.url().option("show").filter(id::equals).isPresent();
    return new Panel(id, title)
        .rows(
            request,
            listing(
                request, whole ? todos : todos.stream().limit(request.limit(id, ROWS)).toList()),
            ifEmpty)
        .withLinks(
            whole
                ? List.of()
                : List.of(
                    new Page.Link(
                        "Show all " + todos.size(),
                        request.url().with("show", id).href() + "#" + id,
                        false)));
  }

  private static GridBuilder<OpenFinding> listing(PageRequest request, List<OpenFinding> todos) {
    Formats formats = request.formats();
    return new GridBuilder<>(todos)
        .csvOnly("id", todo -> todo.finding().id())
        .text("title", "Change", todo -> todo.finding().title())
        .style("advice")
        .link(todo -> finding(request, todo.finding().id()))
        .detail(
            todo ->
                (todo.reopened() == null ? "" : "Back after a fix. ")
                    + "Owner: "
                    + Accounts.shorten(requireNonNullElse(todo.finding().owner(), Formats.UNKNOWN))
                    + (todo.finding().team() == null ? "" : " (" + todo.finding().team() + ")"))
        .add("monthly_saving", "A month", DataTable.Display.MONEY, OpenFinding::counted)
        .style("lead")
        .shownAs(
            todo ->
                todo.counted() != null
                    ? about(request, todo.counted())
                    : todo.finding().atStake() == null
                        ? "-"
                        : formats.money(todo.finding().atStake()))
        .detail(
            todo ->
                todo.counted() == null
                    ? (todo.finding().atStake() == null ? null : "at stake")
                    : todo.overlaps().isEmpty()
                        ? "to save"
                        : "more; " + formats.money(todo.alone()) + " alone")
        .csvOnly("saving_alone", todo -> todo.alone())
        .csvOnly("at_stake", todo -> todo.finding().atStake())
        .csvOnly("owner", todo -> todo.finding().owner())
        .csvOnly("team", todo -> todo.finding().team())
        .csvOnly("change", todo -> todo.finding().change())
        .csvOnly("statement", todo -> todo.finding().statement());
  }

  private static PageUrl finding(PageRequest request, String id) {
    return request.url().to("/savings").where(List.of()).with("id", id);
  }

  private static Panel ledger(PageRequest request, SavingsReport savings) {
    return new Panel("ledger", "Savings realised")
        .rows(
            request,
            ledger(request, savings.ledger()),
            "Nothing yet. When a finding goes away and its spend falls, or you mark one done, its cost before and after is measured here.");
  }

  static GridBuilder<LedgerLine> ledger(PageRequest request, List<LedgerLine> lines) {
    Formats formats = request.formats();
    return new GridBuilder<>(lines)
        .text("title", "Change", line -> line.fix().promise().title())
        .style("advice")
        .link(line -> finding(request, line.fix().findingId()))
        .detail(LedgerLine::status)
        .add("promised", "Promised", DataTable.Display.MONEY, LedgerLine::promised)
        .shownAs(line -> line.promised() == null ? "-" : null)
        .add("monthly_saving", "Realised", DataTable.Display.MONEY, LedgerLine::monthlySaving)
        .style("lead")
        .shownAs(line -> line.monthlySaving() == null ? "-" : null)
        .add(
            "monthly_before",
            "Before",
            DataTable.Display.MONEY,
            line -> line.measured() == null ? null : line.measured().before())
        .minor()
        .detail(
            line ->
                line.measured() == null ? null : formats.money(line.measured().after()) + " after")
        .add("saved_so_far", "So far", DataTable.Display.MONEY, LedgerLine::savedSoFar)
        .minor();
  }

  private static Panel setAside(PageRequest request, List<FindingLog.Entry> entries) {
    return new Panel("aside", "Dismissed or snoozed")
        .rows(
            request,
            new GridBuilder<>(entries)
                .text("title", "Change", entry -> entry.promise().title())
                .style("advice")
                .link(entry -> finding(request, entry.id()))
                .text("why", "Why", entry -> whyAside(entry, request.formats())),
            "");
  }

  static String whyAside(FindingLog.Entry entry, Formats formats) {
    return entry.snoozedUntil() != null
        ? "Snoozed until " + formats.time(entry.snoozedUntil())
        : "Dismissed: " + entry.reason();
  }

  private static Panel checks(PageRequest request, SavingsReport savings) {
    List<String> passed =
        savings.checks().stream()
            .filter(check -> check.findings().isEmpty() && check.gaps().isEmpty())
            .map(RuleResult::title)
            .toList();
    Stream<String> leftOut =
        savings.checks().stream()
            .filter(check -> check.leftOut() > 0)
            .map(
                check ->
                    check.title()
                        + ": "
                        + Formats.count(check.leftOut(), "smaller finding")
                        + " will come up as these are dealt with.");
    Stream<String> gaps =
        savings.gaps().entrySet().stream()
            .map(
                gap ->
                    gap.getKey()
                        + " That affects: "
                        + gap.getValue().stream()
                            .map(RuleResult::title)
                            .collect(Collectors.joining("; "))
                        + ".");
    return new Panel("checks", "The " + savings.checks().size() + " checks")
        .withIntro(
            savings.pending() != null
                ? savings.pending()
                : passed.isEmpty()
                    ? null
                    : passed.size() + " found nothing: " + String.join("; ", passed) + ".")
        .withPoints(Stream.concat(gaps, leftOut).toList())
        .withLinks(
            List.of(
                new Page.Link(
                    "Check a query before it runs", request.url().to("/check").where(List.of()))));
  }
}
