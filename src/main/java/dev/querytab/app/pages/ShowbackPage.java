package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.querytab.analysis.showback.MonthlyStatement;
import dev.querytab.analysis.showback.MonthlyStatement.Line;
import dev.querytab.analysis.showback.MonthlyStatement.Team;
import dev.querytab.analysis.showback.Showback;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.app.output.FocusExport;
import dev.querytab.app.output.ShowbackAnswer;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Each team's statement for a month. */
public final class ShowbackPage {
  private static final String TITLE = "Showback";
  private static final int TEAMS = 30;
  private static final int LINES = 50;

  private ShowbackPage() {}

  public static Page of(PageRequest request) {
    Showback showback = new Showback(request.session());
    YearMonth month = MonthTabs.chosen(request).orElseGet(showback::usualMonth);
    MonthlyStatement statement = showback.of(month);
    Formats formats = request.formats();
    Team total = statement.total();
    // A link to one team's lines, or another page's filter, narrows the statements but not the
    // totals.
    List<Team> shown =
        statement.teams().stream()
            .filter(team -> request.filter().allows(Dimension.Kind.TEAM, team.key()))
            .toList();

    Panel teams =
        new Panel("teams", "By team")
            .about("teams " + month)
            .withIntro(leftOutOfFocus(statement))
            .withTabs(MonthTabs.of(request, showback.months(), month))
            .rows(
                request,
                teams(request, statement, total),
                "Collect or import jobs and table sizes, or choose another month. Teams come from the label team, or from the rules under teams in the config.");
    if (statement.teams().isEmpty()) {
      return Page.message(TITLE, statement.headline(formats), teams);
    }
    List<Panel> panels =
        new ArrayList<>(
            List.of(
                teams.withLinks(
                    List.of(
                        new Page.Link("All lines as CSV", request.url().with("csv", "lines")),
                        new Page.Link(
                            "All lines as FOCUS " + FocusExport.VERSION,
                            request.url().with("csv", "focus"))))));
    for (int index = 0; index < Math.min(TEAMS, shown.size()); index++) {
      panels.add(lines(request, "team-" + (index + 1), month, shown.get(index)));
    }
    request
        .url()
        .option("csv")
        .filter(Set.of("lines", "focus")::contains)
        .ifPresent(
            id -> {
              Panel download = new Panel(id, id).about(id + " " + month);
              download.data =
                  id.equals("focus")
                      ? FocusExport.of(request.session(), statement)
                      : ShowbackAnswer.lines(statement).from(statement.lines());
              panels.add(download);
            });
    List<String> notes = new ArrayList<>(statement.notes());
    if (!request.filter().conditions().isEmpty()) {
      notes.add(
          0,
          "The totals are for everyone. A filter on team chooses the statements beneath them; other filters are ignored here.");
    }
    if (shown.size() > TEAMS) {
      notes.add(
          "The first " + TEAMS + " teams' lines are shown. Choose any other team to see its own.");
    }
    return new Page(TITLE, statement.headline(formats), List.of(), panels, notes, false);
  }

  private static @Nullable String leftOutOfFocus(MonthlyStatement statement) {
    List<String> teams =
        statement.teams().stream()
            .filter(team -> team.lines().stream().anyMatch(line -> line.cost() == null))
            .map(Team::name)
            .toList();
    return teams.isEmpty()
        ? null
        : "FOCUS has no unknown cost, so that download leaves out the unpriced lines of "
            + Formats.some(teams)
            + ". The plain CSV has them.";
  }

  private static GridBuilder<Team> teams(
      PageRequest request, MonthlyStatement statement, Team total) {
    BigDecimal all = total.cost();
    return new GridBuilder<>(statement.teams())
        .text("team", "Team", Team::name)
        .link(team -> request.url().and(Dimension.Kind.TEAM.dimension(), team.key()))
        .bar(team -> requireNonNullElse(team.cost(), BigDecimal.ZERO).doubleValue())
        .detail(
            team ->
                team.unpricedJobs() == 0
                    ? null
                    : Formats.count(team.unpricedJobs(), "job") + " unpriced")
        .add("compute", "Compute", Display.MONEY, Team::compute)
        .minor()
        .add("storage", "Storage", Display.MONEY, Team::storage)
        .minor()
        .add("cost", "Total", Display.MONEY, Team::cost)
        .shownAs(team -> request.formats().money(team.cost(), team.estimated()))
        .add(
            "share",
            "Share",
            Display.SHARE,
            team ->
                team.cost() == null || all == null || all.signum() == 0
                    ? null
                    : team.cost().doubleValue() / all.doubleValue())
        .csvOnly("estimated", Team::estimated)
        .csvOnly("unpriced_jobs", Team::unpricedJobs);
  }

  private static Panel lines(PageRequest request, String id, YearMonth month, Team team) {
    GridBuilder<Line> lines =
        new GridBuilder<>(team.lines().stream().limit(request.limit(id, LINES)).toList())
            .text("project", "Project", Line::project)
            .shownAs(ShowbackAnswer::place)
            .style("advice")
            .detail(ShowbackPage::detail)
            .csvOnly("location", Line::location)
            .text("kind", "Kind", line -> line.kind().word())
            .style("time")
            .add("cost", "Cost", Display.MONEY, Line::cost)
            .shownAs(line -> request.formats().money(line.cost(), line.estimated()))
            .csvOnly("estimated", Line::estimated)
            .csvOnly("unpriced", Line::unpriced)
            .csvOnly("month", line -> month)
            .csvOnly("team", Line::team);
    return new Panel(
            id, team.name() + ": " + request.formats().money(team.cost(), team.estimated()))
        .about("team " + team.name() + " " + month)
        .halfWidth()
        .withIntro(
            team.lines().size() > LINES
                ? "The " + LINES + " costliest lines; the CSV has them all."
                : null)
        .rows(request, lines, "");
  }

  private static @Nullable String detail(Line line) {
    boolean storage = line.kind() == ChargeKind.STORAGE;
    List<String> parts = new ArrayList<>();
    if (storage) {
      parts.add(line.basis().words());
    }
    if (line.unpriced() > 0) {
      parts.add(Formats.count(line.unpriced(), storage ? "dataset" : "job") + " unpriced");
    }
    return Strings.emptyToNull(String.join("; ", parts));
  }
}
