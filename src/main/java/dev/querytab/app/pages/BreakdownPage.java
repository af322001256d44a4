package dev.querytab.app.pages;

import com.google.common.base.Ascii;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.model.facts.Accounts;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.Dimension.Topic;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The queries, users, labels and tables pages: all the rows of one dimension. */
@Path("/")
public final class BreakdownPage {
  @CheckedTemplate(basePath = "pages")
  public record BreakdownView(
      Header header,
      String dimension,
      List<Link> tabs,
      String intro,
      Grid rows,
      List<Link> paging,
      @Nullable SpendChart chart)
      implements Page {}

  private static final int ROWS = 100;
  private static final int MAX_PAGES = 100;
  private static final int MAX_LABEL_TABS = 40;

  /** The dimensions that each page offers as tabs. */
  private static final Map<String, List<Kind>> TABS =
      Map.of(
          "/queries",
          Topic.WHAT.kinds(),
          "/users",
          Stream.concat(Stream.of(Kind.USER, Kind.TEAM), Topic.WHO.kinds().stream())
              .distinct()
              .toList(),
          "/tables",
          Topic.TABLES.kinds());

  private final PageRenderer renderer;

  BreakdownPage(PageRenderer renderer) {
    this.renderer = renderer;
  }

  @GET
  @Path("queries")
  @PageInfo(
      title = "Queries",
      place = Place.EXPLORE,
      position = 41,
      needsJobs = true,
      options = {"by", "page", "stack"})
  public Response queries() {
    return renderer.render(request -> of(request, "/queries"));
  }

  @GET
  @Path("users")
  @PageInfo(
      title = "Users",
      place = Place.EXPLORE,
      position = 42,
      needsJobs = true,
      options = {"by", "page", "stack"})
  public Response users() {
    return renderer.render(request -> of(request, "/users"));
  }

  @GET
  @Path("labels")
  @PageInfo(
      title = "Labels",
      place = Place.EXPLORE,
      position = 43,
      needsJobs = true,
      options = {"by", "page", "stack"})
  public Response labels() {
    return renderer.render(request -> of(request, "/labels"));
  }

  @GET
  @Path("tables")
  @PageInfo(
      title = "Tables",
      place = Place.EXPLORE,
      position = 44,
      needsJobs = true,
      options = {"by", "page", "stack"})
  public Response tables() {
    return renderer.render(request -> of(request, "/tables"));
  }

  static String pathOf(Dimension dimension) {
    return TABS.entrySet().stream()
        .filter(page -> page.getValue().contains(dimension.kind()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("/labels");
  }

  private static BreakdownView of(PageRequest request, String path) {
    List<Kind> kinds = TABS.get(path);
    List<Dimension> choices =
        kinds != null
            ? kinds.stream().map(Kind::dimension).toList()
            : request.session().storedValues().labelKeys().stream()
                .limit(MAX_LABEL_TABS)
                .map(Dimension::label)
                .toList();
    Dimension by =
        request.url().dimension("by", choices.isEmpty() ? Dimension.label("team") : choices.get(0));
    int page = 1;
    Breakdown all = request.spend().by(by, request.limit("rows", page * ROWS));
    List<Breakdown.Line> shown =
        request.wantsCsv() ? all.rows() : all.rows().stream().skip((page - 1L) * ROWS).toList();
    GridBuilder<Breakdown.Line> grid =
        Ranking.columns(request, new Breakdown(by, all.total(), shown, all.truncated()))
            .count("jobs", "Jobs", line -> line.totals().jobs())
            .minor()
            .bytes("bytes_billed", "Billed", line -> line.totals().bytesBilled())
            .minor()
            .count("cache_hits", "Cache hits", line -> line.totals().cacheHits())
            .minor()
            .count("failed_jobs", "Failed", line -> line.totals().failedJobs())
            .minor()
            .csvOnly("slot_ms", line -> line.totals().slotMs());
    List<String> notes = new ArrayList<>(SpendNotes.of(request.spend(), all));
    notes.addAll(SpendNotes.of(request.spend()));
    return new BreakdownView(
        Page.Header.dated(headline(request, all), List.of(), notes),
        Ascii.toLowerCase(by.title().substring(0, 1)) + by.title().substring(1),
        request.tabs("rows", "by", choices, by, Ranking::shortTitle),
        by.splitsJobs() ? SpendNotes.SHARED_BY_TABLE : "Click a row to filter by it.",
        grid.build(request, "rows"),
        List.of(),
        by.kind() == Kind.DAY ? null : SpendChart.of(request, by));
  }

  private static String headline(PageRequest request, Breakdown breakdown) {
    String total = request.cost(breakdown.total());
    Optional<Breakdown.Line> top =
        breakdown.rows().stream()
            .filter(line -> line.key() != null && line.totals().pricedCost().signum() > 0)
            .findFirst();
    if (top.isEmpty() || breakdown.dimension().kind() == Kind.DAY) {
      return SpendStats.spent(request) + ".";
    }
    String name = Accounts.shorten(top.get().name());
    return name + " accounts for " + request.cost(top.get().totals()) + " of " + total + ".";
  }
}
