package dev.querytab.pages;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.answers.Table;
import dev.querytab.ledger.Formats;
import dev.querytab.rules.Check;
import dev.querytab.savings.FindingLog;
import dev.querytab.savings.LedgerLine;
import dev.querytab.savings.Savings;
import dev.querytab.savings.Todo;
import dev.querytab.usage.Accounts;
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

  public static Page of(Visit visit, Instant now) {
    Savings savings = Savings.of(visit.reading());
    Formats formats = visit.formats();
    List<Todo> todos = savings.todos(visit.filter().conditions());
    Map<Boolean, List<Todo>> estimated =
        todos.stream().collect(Collectors.partitioningBy(todo -> todo.counted() != null));
    List<Page.Stat> stats =
        List.of(
            new Page.Stat("On offer", about(visit, savings.total(todos)), "a month"),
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
                    visit,
                    "todo",
                    "To do",
                    requireNonNull(estimated.get(true)),
                    savings.hasLooked()
                        ? "No finding has a saving that we can estimate."
                        : NOT_KNOWN),
                list(
                    visit,
                    "look",
                    "Worth a look, without an estimate",
                    requireNonNull(estimated.get(false)),
                    savings.hasLooked() ? "Nothing else was found." : NOT_KNOWN),
                ledger(visit, savings)));
    if (!savings.setAside(now).isEmpty()) {
      panels.add(setAside(visit, savings.setAside(now)));
    }
    panels.add(checks(visit, savings));
    return new Page(
        "Savings",
        savings.headline(todos, formats),
        stats,
        panels,
        Stream.concat(
                savings.notes(visit.filter().conditions(), formats).stream(),
                savings.ledgerNotes().stream())
            .toList(),
        false);
  }

  /** The first few under a page's filter, with none if there are none. */
  static Stream<Panel> brief(Visit visit) {
    List<Todo> todos = Savings.of(visit.reading()).todos(visit.filter().conditions());
    return todos.isEmpty()
        ? Stream.of()
        : Stream.of(
            new Panel("todo", "What to change")
                .rows(
                    visit,
                    listing(visit, todos.stream().limit(visit.limit("todo", BRIEF_ROWS)).toList()),
                    "")
                .withLinks(
                    List.of(
                        new Page.Link(
                            todos.size() > BRIEF_ROWS
                                ? "All " + todos.size() + " findings"
                                : "Savings",
                            visit.to("/savings")))));
  }

  static String about(Visit visit, @Nullable BigDecimal estimate) {
    return (estimate == null || estimate.signum() == 0 ? "" : "≈\u00a0")
        + visit.formats().money(estimate);
  }

  private static Panel list(
      Visit visit, String id, String title, List<Todo> todos, String ifEmpty) {
    boolean whole =
        todos.size() <= ROWS || visit.place().option("show").filter(id::equals).isPresent();
    return new Panel(id, title)
        .rows(
            visit,
            listing(visit, whole ? todos : todos.stream().limit(visit.limit(id, ROWS)).toList()),
            ifEmpty)
        .withLinks(
            whole
                ? List.of()
                : List.of(
                    new Page.Link(
                        "Show all " + todos.size(),
                        visit.place().with("show", id).url() + "#" + id,
                        false)));
  }

  private static Listing<Todo> listing(Visit visit, List<Todo> todos) {
    Formats formats = visit.formats();
    return new Listing<>(todos)
        .csvOnly("id", todo -> todo.finding().id())
        .text("title", "Change", todo -> todo.finding().title())
        .style("advice")
        .link(todo -> finding(visit, todo.finding().id()))
        .detail(
            todo ->
                (todo.reopened() == null ? "" : "Back after a fix. ")
                    + "Owner: "
                    + Accounts.shorten(requireNonNullElse(todo.finding().owner(), Formats.UNKNOWN))
                    + (todo.finding().team() == null ? "" : " (" + todo.finding().team() + ")"))
        .add("monthly_saving", "A month", Table.Display.MONEY, Todo::counted)
        .style("lead")
        .shownAs(
            todo ->
                todo.counted() != null
                    ? about(visit, todo.counted())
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

  private static Place finding(Visit visit, String id) {
    return visit.place().to("/savings").where(List.of()).with("id", id);
  }

  private static Panel ledger(Visit visit, Savings savings) {
    return new Panel("ledger", "Savings realised")
        .rows(
            visit,
            ledger(visit, savings.ledger()),
            "Nothing yet. When a finding goes away and its spend falls, or you mark one done, its cost before and after is measured here.");
  }

  static Listing<LedgerLine> ledger(Visit visit, List<LedgerLine> lines) {
    Formats formats = visit.formats();
    return new Listing<>(lines)
        .text("title", "Change", line -> line.fix().promise().title())
        .style("advice")
        .link(line -> finding(visit, line.fix().findingId()))
        .detail(LedgerLine::status)
        .add("promised", "Promised", Table.Display.MONEY, LedgerLine::promised)
        .shownAs(line -> line.promised() == null ? "-" : null)
        .add("monthly_saving", "Realised", Table.Display.MONEY, LedgerLine::monthlySaving)
        .style("lead")
        .shownAs(line -> line.monthlySaving() == null ? "-" : null)
        .add(
            "monthly_before",
            "Before",
            Table.Display.MONEY,
            line -> line.measured() == null ? null : line.measured().before())
        .minor()
        .detail(
            line ->
                line.measured() == null ? null : formats.money(line.measured().after()) + " after")
        .add("saved_so_far", "So far", Table.Display.MONEY, LedgerLine::savedSoFar)
        .minor();
  }

  private static Panel setAside(Visit visit, List<FindingLog.Entry> entries) {
    return new Panel("aside", "Dismissed or snoozed")
        .rows(
            visit,
            new Listing<>(entries)
                .text("title", "Change", entry -> entry.promise().title())
                .style("advice")
                .link(entry -> finding(visit, entry.id()))
                .text("why", "Why", entry -> whyAside(entry, visit.formats())),
            "");
  }

  static String whyAside(FindingLog.Entry entry, Formats formats) {
    return entry.snoozedUntil() != null
        ? "Snoozed until " + formats.time(entry.snoozedUntil())
        : "Dismissed: " + entry.reason();
  }

  private static Panel checks(Visit visit, Savings savings) {
    List<String> passed =
        savings.checks().stream()
            .filter(check -> check.findings().isEmpty() && check.gaps().isEmpty())
            .map(Check::title)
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
                            .map(Check::title)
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
                    "Check a query before it runs", visit.place().to("/check").where(List.of()))));
  }
}
