package dev.querytab.app.pages;

import com.google.common.base.Ascii;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.Accounts;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The users, labels, queries and tables pages: all the rows of one dimension. */
public final class BreakdownPage {
  private static final int ROWS = 100;
  private static final int MAX_PAGES = 100;
  private static final int MAX_LABEL_TABS = 40;

  private static final Map<String, List<Kind>> SECTIONS =
      Map.of(
          "/users", List.of(Kind.USER, Kind.TEAM, Kind.ACCOUNT, Kind.PROJECT, Kind.LOCATION),
          "/queries", List.of(Kind.FINGERPRINT, Kind.TOOL, Kind.ORIGIN, Kind.STATEMENT),
          "/tables", List.of(Kind.TABLE, Kind.DATASET, Kind.WRITTEN_TABLE, Kind.WRITTEN_DATASET));

  private BreakdownPage() {}

  static String sectionOf(Dimension dimension) {
    return SECTIONS.entrySet().stream()
        .filter(section -> section.getValue().contains(dimension.kind()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse("/labels");
  }

  public static Page of(PageRequest request) {
    List<Kind> kinds = SECTIONS.get(request.url().path());
    List<Dimension> choices =
        kinds != null
            ? kinds.stream().map(Kind::dimension).toList()
            : request.spend().usage().labelKeys().stream()
                .limit(MAX_LABEL_TABS)
                .map(Dimension::label)
                .toList();
    String title =
        Character.toUpperCase(request.url().path().charAt(1)) + request.url().path().substring(2);
    Dimension by =
        request.url().dimension("by", choices.isEmpty() ? Dimension.label("team") : choices.get(0));
    int page = request.url().page(MAX_PAGES);
    Breakdown all = request.spend().by(by, request.limit("rows", page * ROWS));
    List<Breakdown.Line> shown =
        request.wantsCsv() ? all.rows() : all.rows().stream().skip((page - 1L) * ROWS).toList();

    GridBuilder<Breakdown.Line> listing =
        Breakdowns.listing(request, new Breakdown(by, all.total(), shown, all.truncated()))
            .add("jobs", "Jobs", Display.COUNT, line -> line.totals().jobs())
            .minor()
            .add("bytes_billed", "Billed", Display.BYTES, line -> line.totals().bytesBilled())
            .minor()
            .add("cache_hits", "Cache hits", Display.COUNT, line -> line.totals().cacheHits())
            .minor()
            .add("failed_jobs", "Failed", Display.COUNT, line -> line.totals().failedJobs())
            .minor()
            .csvOnly("slot_ms", line -> line.totals().slotMs());
    List<Panel> panels = new ArrayList<>();
    panels.add(
        new Panel(
                "rows",
                "Spend by "
                    + Ascii.toLowerCase(by.title().substring(0, 1))
                    + by.title().substring(1))
            .withTabs(request.tabs("rows", "by", choices, by, Breakdowns::shortTitle))
            .withIntro(
                by.splitsJobs() ? SpendNotes.SHARED_BY_TABLE : "Click a row to filter by it.")
            .rows(request, listing, Breakdowns.noJobs(request))
            .withLinks(Paging.links(request.url(), page, all.truncated() && page < MAX_PAGES)));
    if (by.kind() != Kind.DAY) {
      panels.add(Charts.spend(request, by));
    }
    List<String> notes = new ArrayList<>(SpendNotes.of(request.spend(), all));
    notes.addAll(SpendNotes.of(request.spend()));
    return new Page(title, headline(request, all), List.of(), panels, notes, true);
  }

  private static String headline(PageRequest request, Breakdown breakdown) {
    String total = request.cost(breakdown.total());
    Optional<Breakdown.Line> top =
        breakdown.rows().stream()
            .filter(line -> line.key() != null && line.totals().pricedCost().signum() > 0)
            .findFirst();
    if (top.isEmpty() || breakdown.dimension().kind() == Kind.DAY) {
      return OverviewPage.spent(request) + ".";
    }
    return Accounts.shorten(top.get().name())
        + " accounts for "
        + request.cost(top.get().totals())
        + " of "
        + total
        + ".";
  }
}
