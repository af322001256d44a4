package dev.querytab.app.pages;

import dev.querytab.analysis.jobs.Cadence;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.resultcache.CacheAnalysis;
import dev.querytab.analysis.resultcache.CacheReport;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.store.jobs.RenamedKeys;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One query: its SQL, who runs it and how often, and why the cache does not answer it. */
public final class QueryPage {
  private static final int DAYS_A_MONTH = 30;

  private QueryPage() {}

  public static Page of(PageRequest all, String key) {
    Condition asked = new Condition(Kind.FINGERPRINT.dimension(), key.toLowerCase(Locale.ROOT));
    String fingerprint =
        RenamedKeys.present(asked, all.session()::handle).findFirst().orElseThrow().writtenValue();
    Usage usage = all.spend().usage();
    if (!usage.contains(Kind.FINGERPRINT.dimension(), fingerprint) || key.equals(Condition.IDLE)) {
      throw new PageNotFoundException(
          "No stored job ran a query with the fingerprint " + key + ".");
    }
    PageRequest request = all.about(Kind.FINGERPRINT, fingerprint);
    JobFinder finder = new JobFinder(request.session());
    Totals total = request.spend().total();
    Formats formats = request.formats();
    Cadence cadence = finder.cadence(request.filter());
    long priced = total.jobs() - total.unpricedJobs();
    BigDecimal perRun =
        priced == 0
            ? null
            : total.pricedCost().divide(BigDecimal.valueOf(priced), MathContext.DECIMAL64);
    List<Page.Stat> stats =
        List.of(
            OverviewPage.costAndShare(request, all),
            new Page.Stat("Runs", Formats.count(total.jobs()), cadence.toString())
                .linking(request.to("/jobs")),
            new Page.Stat(
                "Cost per run", formats.unitMoney(perRun), ifItGoesOn(cadence, perRun, formats)),
            cadence.summed()
                ? new Page.Stat(
                    "Cache hits", Formats.UNKNOWN, "sums do not say which query a hit was for")
                : OverviewPage.hitRate(request));

    List<Panel> panels = new ArrayList<>(SavingsPage.brief(request).toList());
    panels.add(
        finder
            .sampleText(fingerprint)
            .map(text -> sql(request, text))
            .orElseGet(
                () ->
                    new Panel("sql", "SQL")
                        .withIntro(
                            "Its text was not collected; these jobs are grouped by Google's hash.")));
    List<CacheReport.Misses> misses =
        new CacheAnalysis(request.session(), request.filter()).misses();
    if (!misses.isEmpty()) {
      panels.add(CachePage.reasons(request, misses));
    }
    panels.add(Charts.spend(request, Kind.USER.dimension()));
    panels.add(
        Breakdowns.tabbed(
            request, "who", "Who runs it", Kind.USER, Kind.TOOL, Kind.ORIGIN, Kind.PROJECT));
    panels.add(Breakdowns.tabbed(request, "where", "Its tables", Kind.TABLE, Kind.WRITTEN_TABLE));
    panels.add(Charts.costPerRun(request));
    panels.add(JobListPage.costliest(request, "Costliest runs"));
    String name = usage.name(Kind.FINGERPRINT.dimension(), fingerprint);
    String headline =
        total.cost() == null
            ? "The cost of " + name + " is unknown."
            : name
                + " cost "
                + request.cost(total)
                + " in "
                + Formats.count(total.jobs(), "run")
                + (cadence.interval() == null ? "." : ", one " + cadence + ".");
    return new Page(
        "Query " + fingerprint, headline, stats, panels, SpendNotes.of(request.spend()), true);
  }

  static Panel sql(PageRequest request, String text) {
    boolean masked = !request.session().settings().keepQueryText();
    return new Panel("sql", "SQL")
        .withIntro(
            masked
                ? "Literals are masked as ?, and comments are left out. The Google Cloud console, linked from each job, has the whole text."
                : null)
        .withSql(text);
  }

  private static String ifItGoesOn(Cadence cadence, @Nullable BigDecimal perRun, Formats formats) {
    if (cadence.interval() == null || perRun == null) {
      return "the mean, with cache hits";
    }
    double runs = (double) Duration.ofDays(DAYS_A_MONTH).toMillis() / cadence.interval().toMillis();
    return "≈\u00a0"
        + formats.money(perRun.multiply(BigDecimal.valueOf(runs)))
        + " a month if run "
        + cadence
        + " all month";
  }
}
