package dev.querytab.pages;

import dev.querytab.answers.Table.Display;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Formats;
import dev.querytab.spend.Breakdown;
import dev.querytab.spend.Caveats;
import dev.querytab.usage.Accounts;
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
  static String noJobs(Visit visit) {
    return visit.spend().total().cost() == null
        ? "No jobs of this period and filter are in the store; whether any ran is unknown."
        : NO_JOBS;
  }

  /** A half-width list that leads on to the whole one. */
  static Panel brief(Visit visit, String id, String title, Dimension dimension) {
    Breakdown breakdown = visit.spend().by(dimension, visit.limit(id, SHORT));
    return new Panel(id, title)
        .halfWidth()
        .rows(visit, listing(visit, breakdown), noJobs(visit))
        .withLinks(List.of(new Page.Link("See all", whole(visit, dimension))));
  }

  /** As above, with the dimension picked by an option of the same name as the panel. */
  static Panel tabbed(Visit visit, String id, String title, Dimension.Kind... kinds) {
    List<Dimension> choices = Stream.of(kinds).map(Dimension.Kind::dimension).toList();
    Dimension chosen = visit.place().dimension(id, choices.get(0));
    return brief(visit, id, title, chosen)
        .withTabs(visit.tabs(id, id, choices, chosen, Breakdowns::shortTitle));
  }

  static String shortTitle(Dimension dimension) {
    return switch (dimension.kind()) {
      case LABEL -> dimension.labelKey();
      case ORIGIN -> "Model or report";
      case STATEMENT -> "Statement";
      default -> dimension.title();
    };
  }

  static Place whole(Visit visit, Dimension dimension) {
    return visit.to(BreakdownPage.sectionOf(dimension)).with("by", dimension);
  }

  static Listing<Breakdown.Line> listing(Visit visit, Breakdown breakdown) {
    Dimension dimension = breakdown.dimension();
    Listing<Breakdown.Line> listing =
        new Listing<>(breakdown.rows())
            .csvOnly("key", Breakdown.Line::key)
            .text("name", dimension.title(), Breakdown.Line::name)
            .link(line -> visit.place().and(dimension, line.key()))
            .open(line -> visit.detail(dimension, line.key()))
            .detail(line -> detail(dimension, line))
            .bar(line -> line.totals().pricedCost().doubleValue());
    return listing
        .add("cost", "Cost", Display.MONEY, line -> line.totals().cost())
        .shownAs(line -> visit.cost(line.totals()))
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
  static Panel unowned(Visit visit, Breakdown unowned) {
    Double share = unowned.total().shareOf(visit.spend().total());
    Visit withoutTeam =
        new Visit(
            visit.place().and(Dimension.Kind.TEAM.dimension(), null),
            visit.reading(),
            visit.spend(),
            visit.formats());
    return new Panel("unowned", "Spend without an owner")
        .withIntro(
            visit.cost(unowned.total())
                + (share == null ? "" : " (" + Formats.percent(share) + ")")
                + " belongs to no team. These accounts ran it: have them add a team label to their jobs, or add a rule under teams in the config."
                + Caveats.ofTeams(visit.spend()).map(note -> " " + note).orElse(""))
        .rows(
            visit,
            listing(withoutTeam, unowned),
            visit.spend().total().jobs() == 0 ? noJobs(visit) : "Every job here belongs to a team.")
        .withLinks(
            List.of(
                new Page.Link(
                    "Show only this spend",
                    visit.to("/").and(Dimension.Kind.TEAM.dimension(), null))));
  }
}
