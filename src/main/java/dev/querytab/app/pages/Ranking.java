package dev.querytab.app.pages;

import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The costliest few values of a dimension, each a filter. {@code allHref} leads to them all. */
public record Ranking(Grid grid, List<Page.Link> tabs, String allHref) {
  static final int ROWS = 7;

  static Ranking of(PageRequest request, String id, Dimension dimension, List<Page.Link> tabs) {
    Breakdown breakdown = request.spend().by(dimension, request.limit(id, ROWS));
    PageUrl all = request.to("/explore").with("by", dimension);
    return new Ranking(columns(request, breakdown).build(request, id), tabs, all.href());
  }

  /** With several dimensions, the reader picks one through the option that is named as the id. */
  static Ranking of(PageRequest request, String id, Kind... kinds) {
    List<Dimension> choices = Stream.of(kinds).map(Kind::dimension).toList();
    if (choices.size() == 1) {
      return of(request, id, choices.get(0), List.of());
    }
    Dimension chosen = request.url().dimension(id, choices.get(0));
    return of(request, id, chosen, request.tabs(id, id, choices, chosen, Ranking::shortTitle));
  }

  static String shortTitle(Dimension dimension) {
    return switch (dimension.kind()) {
      case LABEL -> dimension.labelKey();
      case ORIGIN -> "Model or report";
      case STATEMENT -> "Statement";
      default -> dimension.title();
    };
  }

  static GridBuilder<Breakdown.Line> columns(PageRequest request, Breakdown breakdown) {
    return columns(request, breakdown, line -> null);
  }

  /** The note, if there is one, follows a row's name. */
  static GridBuilder<Breakdown.Line> columns(
      PageRequest request, Breakdown breakdown, Function<Breakdown.Line, @Nullable String> note) {
    Dimension dimension = breakdown.dimension();
    return new GridBuilder<>(breakdown.rows())
        .csvOnly("key", Breakdown.Line::key)
        .text("name", dimension.title(), Breakdown.Line::name)
        .link(line -> request.url().and(dimension, line.key()))
        .open(line -> request.detail(dimension, line.key()))
        .detail(line -> detail(dimension, line, note.apply(line)))
        .bar(line -> line.totals().pricedCost().doubleValue())
        .money("cost", "Cost", line -> line.totals().cost())
        .shownAs(line -> request.cost(line.totals()))
        .share("share", "Share", line -> line.totals().shareOf(breakdown.total()))
        .dashIfNull()
        .csvOnly("estimated_cost", line -> line.totals().estimatedCost())
        .csvOnly("unpriced_jobs", line -> line.totals().unpricedJobs())
        .ifEmpty(request.noJobs());
  }

  /** What a cost leaves out, to show beside it. */
  static @Nullable String unpriced(Totals totals) {
    return totals.unpricedJobs() == 0
        ? null
        : "excludes " + Formats.count(totals.unpricedJobs(), "job");
  }

  private static @Nullable String detail(
      Dimension dimension, Breakdown.Line line, @Nullable String note) {
    List<String> parts = new ArrayList<>();
    if (note != null) {
      parts.add(note);
    }
    if (dimension.kind() == Kind.USER && line.key() != null && Accounts.isService(line.key())) {
      parts.add("service account");
    }
    if (line.totals().unpricedJobs() > 0) {
      parts.add(Formats.count(line.totals().unpricedJobs()) + " unpriced");
    }
    return parts.isEmpty() ? null : String.join(", ", parts);
  }
}
