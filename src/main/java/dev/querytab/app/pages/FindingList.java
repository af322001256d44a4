package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.usage.Accounts;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first few open findings, with any link to the rest. */
public record FindingList(Grid grid, List<Page.Link> links) {
  private static final int TOP_ROWS = 3;
  private static final int ROWS = 10;

  /** For a page about spend: the top findings under its filter, or null if there are none. */
  static @Nullable FindingList top(PageRequest request) {
    List<OpenFinding> todos =
        SavingsReport.of(request.session()).openFindings(request.filter().conditions());
    if (todos.isEmpty()) {
      return null;
    }
    String all = todos.size() > TOP_ROWS ? "All " + todos.size() + " findings" : "Savings";
    return new FindingList(
        grid(request, "todo", todos, TOP_ROWS),
        List.of(new Page.Link(all, request.to("/savings"))));
  }

  /** For the savings page, where the option "show" names the list to show in full. */
  static FindingList of(PageRequest request, String id, List<OpenFinding> todos) {
    if (todos.size() <= ROWS || request.url().option("show").filter(id::equals).isPresent()) {
      return new FindingList(grid(request, id, todos, todos.size()), List.of());
    }
    String href = request.url().with("show", id).href() + "#" + id;
    return new FindingList(
        grid(request, id, todos, ROWS),
        List.of(new Page.Link("Show all " + todos.size(), href, false)));
  }

  private static Grid grid(PageRequest request, String id, List<OpenFinding> todos, int rows) {
    Formats formats = request.formats();
    return new GridBuilder<>(request.first(id, rows, todos))
        .csvOnly("id", todo -> todo.finding().id())
        .text("title", "Change", todo -> todo.finding().title())
        .style("advice")
        .link(todo -> FindingPage.url(request, todo.finding().id()))
        .detail(
            todo ->
                (todo.reopened() == null ? "" : "Back after a fix. ")
                    + "Owner: "
                    + Accounts.shorten(requireNonNullElse(todo.finding().owner(), Formats.UNKNOWN))
                    + (todo.finding().team() == null ? "" : " (" + todo.finding().team() + ")"))
        .money("monthly_saving", "A month", OpenFinding::addedSaving)
        .style("lead")
        .shownAs(
            todo ->
                todo.addedSaving() != null
                    ? request.estimate(todo.addedSaving())
                    : todo.finding().atStake() == null
                        ? "-"
                        : formats.money(todo.finding().atStake()))
        .detail(
            todo ->
                todo.addedSaving() == null
                    ? (todo.finding().atStake() == null ? null : "at stake")
                    : todo.overlaps().isEmpty()
                        ? "to save"
                        : "more; " + formats.money(todo.savingAlone()) + " alone")
        .csvOnly("saving_alone", OpenFinding::savingAlone)
        .csvOnly("at_stake", todo -> todo.finding().atStake())
        .csvOnly("owner", todo -> todo.finding().owner())
        .csvOnly("team", todo -> todo.finding().team())
        .csvOnly("change", todo -> todo.finding().change())
        .csvOnly("statement", todo -> todo.finding().statement())
        .build(request, id);
  }
}
