package dev.querytab.app.pages;

import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranked lists of spend, in which each row filters the page. */
final class Breakdowns {
  static final int SHORT = 7;
  static final String NO_JOBS = "No jobs match this period and filter.";

  private Breakdowns() {}

  /** Why a list is empty. */
  static String noJobs(PageRequest request) {
    return request.spend().total().cost() == null
        ? "No jobs of this period and filter are in the store; whether any ran is unknown."
        : NO_JOBS;
  }

  /** A half-width list that leads on to the whole one. */
  static Panel brief(PageRequest request, String id, String title, Dimension dimension) {
    Breakdown breakdown = request.spend().by(dimension, request.limit(id, SHORT));
    return new Panel(id, title)
        .halfWidth()
        .rows(request, listing(request, breakdown), noJobs(request))
        .withLinks(List.of(new Page.Link("See all", whole(request, dimension))));
  }

  /** As above, with the dimension picked by an option of the same name as the panel. */
  static Panel tabbed(PageRequest request, String id, String title, Dimension.Kind... kinds) {
    List<Dimension> choices = Stream.of(kinds).map(Dimension.Kind::dimension).toList();
    Dimension chosen = request.url().dimension(id, choices.get(0));
    return brief(request, id, title, chosen)
        .withTabs(request.tabs(id, id, choices, chosen, Breakdowns::shortTitle));
  }

  static String shortTitle(Dimension dimension) {
    return switch (dimension.kind()) {
      case LABEL -> dimension.labelKey();
      case ORIGIN -> "Model or report";
      case STATEMENT -> "Statement";
      default -> dimension.title();
    };
  }

  static PageUrl whole(PageRequest request, Dimension dimension) {
    return request.to(BreakdownPage.sectionOf(dimension)).with("by", dimension);
  }

  static GridBuilder<Breakdown.Line> listing(PageRequest request, Breakdown breakdown) {
    Dimension dimension = breakdown.dimension();
    GridBuilder<Breakdown.Line> listing =
        new GridBuilder<>(breakdown.rows())
            .csvOnly("key", Breakdown.Line::key)
            .text("name", dimension.title(), Breakdown.Line::name)
            .link(line -> request.url().and(dimension, line.key()))
            .open(line -> request.detail(dimension, line.key()))
            .detail(line -> detail(dimension, line))
            .bar(line -> line.totals().pricedCost().doubleValue());
    return listing
        .add("cost", "Cost", Display.MONEY, line -> line.totals().cost())
        .shownAs(line -> request.cost(line.totals()))
        .add("share", "Share", Display.SHARE, line -> line.totals().shareOf(breakdown.total()))
        .shownAs(line -> line.totals().shareOf(breakdown.total()) == null ? "-" : null)
        .csvOnly("estimated_cost", line -> line.totals().estimatedCost())
        .csvOnly("unpriced_jobs", line -> line.totals().unpricedJobs());
  }

  private static @Nullable String detail(Dimension dimension, Breakdown.Line line) {
    List<String> parts = new ArrayList<>();
    if (dimension.kind() == Dimension.Kind.USER
        && line.key() != null
        && Accounts.isService(line.key())) {
      parts.add("service account");
    }
    if (line.totals().unpricedJobs() > 0) {
      parts.add(Formats.count(line.totals().unpricedJobs()) + " unpriced");
    }
    return parts.isEmpty() ? null : String.join(", ", parts);
  }

  /** The spend that no team owns, and who could label it. */
  static Panel unowned(PageRequest request, Breakdown unowned) {
    Double share = unowned.total().shareOf(request.spend().total());
    PageRequest withoutTeam =
        new PageRequest(
            request.url().and(Dimension.Kind.TEAM.dimension(), null),
            request.session(),
            request.spend(),
            request.formats());
    return new Panel("unowned", "Spend without an owner")
        .withIntro(
            request.cost(unowned.total())
                + (share == null ? "" : " (" + Formats.percent(share) + ")")
                + " belongs to no team. These accounts ran it: have them add a team label to their jobs, or add a rule under teams in the config."
                + SpendNotes.ofTeams(request.spend()).map(note -> " " + note).orElse(""))
        .rows(
            request,
            listing(withoutTeam, unowned),
            request.spend().total().jobs() == 0
                ? noJobs(request)
                : "Every job here belongs to a team.")
        .withLinks(
            List.of(
                new Page.Link(
                    "Show only this spend",
                    request.to("/").and(Dimension.Kind.TEAM.dimension(), null))));
  }
}
