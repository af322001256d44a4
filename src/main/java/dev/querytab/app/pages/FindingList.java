package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.Accounts;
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
    List<OpenFinding> findings =
        SavingsReport.of(request.session()).openFindings(request.filter().conditions());
    if (findings.isEmpty()) {
      return null;
    }
    String all = findings.size() > TOP_ROWS ? "All " + findings.size() + " findings" : "Savings";
    return new FindingList(
        grid(request, "todo", findings, TOP_ROWS),
        List.of(new Page.Link(all, request.to("/savings"))));
  }

  /** For the savings page, where the option "show" names the list to show in full. */
  static FindingList of(PageRequest request, String id, List<OpenFinding> findings) {
    if (findings.size() <= ROWS || request.url().option("show").filter(id::equals).isPresent()) {
      return new FindingList(grid(request, id, findings, findings.size()), List.of());
    }
    String href = request.url().with("show", id).href() + "#" + id;
    return new FindingList(
        grid(request, id, findings, ROWS),
        List.of(new Page.Link("Show all " + findings.size(), href, false)));
  }

  private static Grid grid(PageRequest request, String id, List<OpenFinding> findings, int rows) {
    Formats formats = request.formats();
    return new GridBuilder<>(request.first(id, rows, findings))
        .csvOnly("id", open -> open.finding().id())
        .text("title", "Change", open -> open.finding().title())
        .style("advice")
        .link(open -> FindingPage.url(request, open.finding().id()))
        .detail(
            open ->
                (open.reopened() == null ? "" : "Back after a fix. ")
                    + "Owner: "
                    + Accounts.shorten(requireNonNullElse(open.finding().owner(), Formats.UNKNOWN))
                    + (open.finding().teamBesideOwner() == null
                        ? ""
                        : " (" + open.finding().team() + ")"))
        .money("monthly_saving", "A month", OpenFinding::addedSaving)
        .style("lead")
        .shownAs(
            open ->
                open.addedSaving() != null
                    ? request.estimate(open.addedSaving())
                    : open.finding().atStake() == null
                        ? "-"
                        : formats.money(open.finding().atStake()))
        .detail(
            open ->
                open.addedSaving() == null
                    ? (open.finding().atStake() == null ? null : "at stake")
                    : open.overlaps().isEmpty()
                        ? "to save"
                        : "more; " + formats.money(open.savingAlone()) + " alone")
        .csvOnly("saving_alone", OpenFinding::savingAlone)
        .csvOnly("at_stake", open -> open.finding().atStake())
        .csvOnly("owner", open -> open.finding().owner())
        .csvOnly("team", open -> open.finding().team())
        .csvOnly("change", open -> open.finding().change())
        .csvOnly("statement", open -> open.finding().statement())
        .build(request, id);
  }
}
