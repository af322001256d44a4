package dev.querytab.app.pages;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.querytab.analysis.workloads.Edit;
import dev.querytab.analysis.workloads.RunTotals;
import dev.querytab.analysis.workloads.Version;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.app.output.WorkloadAnswer;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.store.texts.QueryTexts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload's versions, and what each edit changed. The newest come first. */
public record VersionsPanel(String intro, Grid grid, List<EditView> edits) {
  /** The newest is open, if it was made in the period. */
  public record EditView(String title, boolean open, List<QueryDiff> queries, int more) {}

  /** One query's change, with links to its whole text before and after. */
  public record QueryDiff(SqlDiff diff, List<Page.Link> links) {}

  private record Pair(@Nullable String before, @Nullable String after) {}

  private static final int MAX_EDITS = 10;
  private static final int MAX_QUERIES = 5;

  /** Null without versions. */
  static @Nullable VersionsPanel of(PageRequest request, WorkloadAnswer workload) {
    List<Version> earlier = workload.earlierVersions();
    List<Version> versions = Stream.concat(earlier.stream(), workload.versions().stream()).toList();
    if (versions.isEmpty()) {
      return null;
    }
    Period period = request.period();
    List<Version> newestFirst = Lists.reverse(versions);
    Grid grid =
        runColumns(
                request,
                new GridBuilder<>(newestFirst)
                    .text("first_seen", "Since", version -> period.dayOf(version.firstSeen()))
                    .shownAs(version -> Formats.day(period.dayOf(version.firstSeen())))
                    .style("stacked")
                    .detail(
                        version ->
                            (version.edit() == null ? "first stored run" : "edited")
                                + (earlier.contains(version)
                                    ? "; figures of the period before"
                                    : ""))
                    .csvOnly("period", version -> earlier.contains(version) ? "previous" : "this"),
                Version::tally)
            .build(request, "versions");
    List<Edit> edits =
        newestFirst.stream().map(Version::edit).filter(Objects::nonNull).limit(MAX_EDITS).toList();
    return new VersionsPanel(
        intro(versions, edits), grid, request.wantsCsv() ? List.of() : views(request, edits));
  }

  /** Adds the runs, the cost of one and the cost of all. */
  static <T> GridBuilder<T> runColumns(
      PageRequest request, GridBuilder<T> grid, Function<T, RunTotals> tally) {
    return grid.count("runs", "Runs", row -> tally.apply(row).runs())
        .add(
            "cost_per_run",
            "Per\u00a0run",
            Display.UNIT_MONEY,
            row -> tally.apply(row).costPerRun())
        .shownAs(row -> Objects.equals(tally.apply(row).runs(), 0L) ? "-" : null)
        .money("cost", "Cost", row -> tally.apply(row).totals().cost())
        .shownAs(row -> request.cost(tally.apply(row).totals()));
  }

  private static String intro(List<Version> versions, List<Edit> edits) {
    if (!edits.isEmpty()) {
      return "Runs and costs are of production, in this period.";
    }
    return versions.get(0).fingerprints().isEmpty()
        ? "Could not check for edits: no SQL is stored that its runs share."
        : "Its SQL had no lasting change in production up to these runs.";
  }

  private static List<EditView> views(PageRequest request, List<Edit> edits) {
    List<EditView> views = new ArrayList<>();
    for (Edit edit : edits) {
      List<String> removed = edit.removed().stream().limit(MAX_QUERIES).toList();
      List<String> added = edit.added().stream().limit(MAX_QUERIES).toList();
      Map<@Nullable String, String> texts = new HashMap<>();
      new QueryTexts(request.session().handle())
          .forEachSample(Iterables.concat(removed, added), texts::put);
      List<QueryDiff> queries = new ArrayList<>();
      for (Pair pair : pair(removed, added, texts)) {
        queries.add(
            new QueryDiff(
                SqlDiff.of(
                    texts.getOrDefault(pair.before(), ""), texts.getOrDefault(pair.after(), "")),
                links(request, pair)));
      }
      views.add(
          new EditView(
              "The edit of " + request.formats().time(edit.at()),
              views.isEmpty() && request.period().range().contains(edit.at()),
              queries,
              Math.max(edit.removed().size(), edit.added().size()) - queries.size()));
    }
    return views;
  }

  /** Sets each new query against the old one with which it shares the most words. */
  private static List<Pair> pair(
      List<String> removed, List<String> added, Map<@Nullable String, String> texts) {
    Function<String, Set<String>> words =
        query -> Set.copyOf(Splitter.onPattern("\\W+").splitToList(texts.getOrDefault(query, "")));
    List<String> unpaired = new ArrayList<>(removed);
    List<Pair> pairs = new ArrayList<>();
    for (String after : added) {
      Set<String> own = words.apply(after);
      String before =
          unpaired.stream()
              .min(
                  Comparator.comparingInt(
                      old -> Sets.symmetricDifference(own, words.apply(old)).size()))
              .orElse(null);
      unpaired.remove(before);
      pairs.add(new Pair(before, after));
    }
    unpaired.forEach(before -> pairs.add(new Pair(before, null)));
    // The longest is a script's main query, and the others mostly follow from it.
    pairs.sort(Comparator.comparingInt(pair -> -texts.getOrDefault(pair.after(), "").length()));
    return pairs;
  }

  private static List<Page.Link> links(PageRequest request, Pair pair) {
    List<Page.Link> links = new ArrayList<>();
    BiConsumer<String, @Nullable String> add =
        (text, query) ->
            Optional.ofNullable(request.detail(Kind.FINGERPRINT.dimension(), query))
                .ifPresent(url -> links.add(new Page.Link(text, url)));
    add.accept("The query before", pair.before());
    add.accept("The query after", pair.after());
    return links;
  }
}
