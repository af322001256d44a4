package dev.querytab.app.pages;

import dev.querytab.analysis.explain.Causes;
import dev.querytab.analysis.explain.DailyCostModel;
import dev.querytab.analysis.explain.MonthOutlook;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.FreeTier;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.math.BigDecimal;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What was spent, whether it changed and why, and where it went. */
@Path("/")
public final class OverviewPage {
  /** The findings are null if there are none, and the labels if no job has one. */
  @CheckedTemplate(basePath = "pages")
  public record OverviewView(
      Header header,
      PageUrl url,
      CauseTree causes,
      SpendChart chart,
      @Nullable FindingList findings,
      Ranking what,
      Ranking who,
      Ranking where,
      @Nullable Ranking labels,
      Unowned unowned)
      implements Page {}

  /** The spend that no team owns, by the account that ran it. */
  public record Unowned(String cost, String note, Grid accounts, String href) {}

  private static final int CAUSES = 5;
  private static final int LABEL_TABS = 4;

  private final PageRenderer renderer;

  OverviewPage(PageRenderer renderer) {
    this.renderer = renderer;
  }

  @GET
  @PageInfo(
      title = "Overview",
      place = Place.OVERVIEW,
      position = 10,
      needsJobs = true,
      options = {"against", "stack", "what", "who", "where", "key"})
  public Response get() {
    return renderer.render(OverviewPage::of);
  }

  public static OverviewView of(PageRequest request) {
    PeriodComparison comparison = WhyPage.comparison(request);

    MonthOutlook month = MonthOutlook.of(request.session(), request.filter());
    List<Page.Stat> stats =
        List.of(
            monthSoFar(request, month),
            forecast(request, month),
            SpendStats.change(request, comparison),
            SpendStats.hitRate(request),
            savings(request));
    String headline = SpendStats.spent(request) + comparison.trend() + ".";
    Page.Header header = Page.Header.dated(headline, stats, notes(request, comparison, month));
    SpendChart chart = SpendChart.of(request, Kind.USER.dimension());
    Ranking what =
        Ranking.of(request, "what", Kind.WORKLOAD, Kind.TOOL, Kind.FINGERPRINT, Kind.STATEMENT);
    Ranking who = Ranking.of(request, "who", Kind.USER, Kind.TEAM, Kind.PROJECT, Kind.ACCOUNT);
    Ranking where = Ranking.of(request, "where", Kind.TABLE, Kind.DATASET, Kind.WRITTEN_TABLE);

    return new OverviewView(
        header,
        request.filteredUrl(),
        CauseTree.of(
            request,
            comparison,
            request.wantsCsv() ? Causes.of(comparison) : Causes.main(comparison, CAUSES),
            "why"),
        chart,
        FindingList.top(request),
        what,
        who,
        where,
        labels(request),
        unowned(request));
  }

  private static List<String> notes(
      PageRequest request, PeriodComparison comparison, MonthOutlook month) {
    Spend spend = request.spend();
    List<String> notes = new ArrayList<>(SpendNotes.of(spend));
    Optional.ofNullable(comparison.timesLeftOut()).ifPresent(notes::add);
    notes.addAll(SpendNotes.rates(spend));
    if (month.storage() != null) {
      Period soFar = new Period(month.month().atDay(1), month.through(), request.period().zone());
      Filter filter = request.filter().withDaysAsPeriod().during(soFar);
      notes.add(
          "The month's storage is " + new StorageCosts(request.session()).basis(filter) + ".");
    }
    month.storageNote().ifPresent(notes::add);
    SpendNotes.ofTeams(spend).ifPresent(notes::add);
    BigDecimal freeTier = FreeTier.credit(request.session(), request.filter());
    if (freeTier != null && freeTier.signum() > 0) {
      notes.add(FreeTier.sentence(freeTier, request.formats()));
    }
    return notes;
  }

  private static Page.Stat monthSoFar(PageRequest request, MonthOutlook month) {
    Formats formats = request.formats();
    String storage =
        month.storage() != null
            ? "≈\u00a0" + formats.money(month.storage()) + " storage"
            : StorageHistory.appliesTo(request.filter())
                ? "storage unknown"
                : "no storage under this filter";
    String gaps =
        gap(month.missingDays(), "day", "without data")
            + gap(month.unpricedJobs(), "job", "unpriced")
            + gap(month.storage() == null ? 0 : month.unpricedDatasets(), "dataset", "unpriced");
    boolean estimated = month.storage() != null || month.estimated();
    return new Page.Stat(
            monthName(month) + (month.toDate() ? " to date" : ""),
            formats.money(month.total(), estimated),
            month.atLeast() + formats.money(month.compute()) + " compute, " + storage + gaps)
        .linking(request.url().during(month.month().atDay(1), month.through()));
  }

  private static String gap(long count, String noun, String what) {
    return count == 0 ? "" : "; " + Formats.count(count, noun) + " " + what;
  }

  private static Page.Stat forecast(PageRequest request, MonthOutlook month) {
    MonthOutlook.Forecast forecast = month.forecast();
    String label = "Forecast for " + monthName(month);
    if (month.over()) {
      return new Page.Stat(label, "-", "the month is over");
    }
    if (forecast == null) {
      return new Page.Stat(
          label,
          Formats.UNKNOWN,
          month.compute() == null
              ? "the month so far is unknown"
              : "needs " + DailyCostModel.MIN_DAYS + " complete days");
    }
    Formats formats = request.formats();
    return new Page.Stat(
        label,
        "≈\u00a0" + formats.money(forecast.expected()),
        forecast.range(formats)
            + (month.storage() == null ? ", compute only" : "")
            + (month.unpricedJobs() > 0 ? ", without unpriced jobs" : "")
            + (month.storage() != null && month.unpricedDatasets() > 0
                ? ", without unpriced datasets"
                : ""));
  }

  private static Page.Stat savings(PageRequest request) {
    SavingsReport savings = SavingsReport.of(request.session());
    List<OpenFinding> findings = savings.openFindings(request.filter().conditions());
    return new Page.Stat(
            "Savings on offer",
            request.estimate(savings.total(findings)),
            savings.hasReview()
                ? (savings.uncounted() > 0 ? "a month at least, from " : "a month, from ")
                    + Formats.count(findings.stream().filter(OpenFinding::saves).count(), "change")
                : "not checked yet")
        .linking(request.to("/savings"));
  }

  private static @Nullable Ranking labels(PageRequest request) {
    List<String> keys =
        request.session().storedValues().labelKeys().stream().limit(LABEL_TABS).toList();
    if (keys.isEmpty()) {
      return null;
    }
    String key = request.url().option("key").orElse(keys.get(0));
    List<Page.Link> tabs = request.tabs("labels", "key", keys, key, Function.identity());
    return Ranking.of(request, "labels", Dimension.label(key), tabs);
  }

  private static Unowned unowned(PageRequest request) {
    Spend spend = request.spend();
    Breakdown unowned = spend.unowned(request.limit("unowned", Ranking.ROWS));
    Double share = unowned.total().shareOf(spend.total());
    PageUrl withoutTeam = request.url().and(Kind.TEAM.dimension(), null);
    return new Unowned(
        request.cost(unowned.total()) + (share == null ? "" : " (" + Formats.percent(share) + ")"),
        SpendNotes.ofTeams(spend).map(note -> " " + note).orElse(""),
        Ranking.columns(
                new PageRequest(withoutTeam, request.session(), spend, request.formats()), unowned)
            .ifEmpty(
                spend.total().jobs() == 0 ? request.noJobs() : "Every job here belongs to a team.")
            .build(request, "unowned"),
        request.to("/").and(Kind.TEAM.dimension(), null).href());
  }

  private static String monthName(MonthOutlook month) {
    return month.month().getMonth().getDisplayName(TextStyle.FULL, Locale.US);
  }
}
