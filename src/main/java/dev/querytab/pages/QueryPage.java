package dev.querytab.pages;

import dev.querytab.cache.CacheAnalysis;
import dev.querytab.cache.CacheReport;
import dev.querytab.jobs.Cadence;
import dev.querytab.jobs.JobFinder;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension.Kind;
import dev.querytab.ledger.Formats;
import dev.querytab.spend.Caveats;
import dev.querytab.store.FormerKeys;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Totals;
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

  public static Page of(Visit all, String key) {
    Condition asked = new Condition(Kind.FINGERPRINT.dimension(), key.toLowerCase(Locale.ROOT));
    String fingerprint =
        FormerKeys.present(asked, all.reading()::handle).findFirst().orElseThrow().writtenValue();
    Cube cube = all.spend().selection().cube();
    if (cube.keys(Kind.FINGERPRINT.dimension()).codeOf(fingerprint) < 0
        || key.equals(Condition.IDLE)) {
      throw new NoSuchPage("No stored job ran a query with the fingerprint " + key + ".");
    }
    Visit visit = all.about(Kind.FINGERPRINT, fingerprint);
    JobFinder finder = new JobFinder(visit.reading());
    Totals total = visit.spend().total();
    Formats formats = visit.formats();
    Cadence cadence = finder.cadence(visit.filter());
    long priced = total.jobs() - total.unpricedJobs();
    BigDecimal perRun =
        priced == 0
            ? null
            : total.pricedCost().divide(BigDecimal.valueOf(priced), MathContext.DECIMAL64);
    List<Page.Stat> stats =
        List.of(
            OverviewPage.costAndShare(visit, all),
            new Page.Stat("Runs", Formats.count(total.jobs()), cadence.toString())
                .linking(visit.to("/jobs")),
            new Page.Stat(
                "Cost per run", formats.unitMoney(perRun), ifItGoesOn(cadence, perRun, formats)),
            cadence.summed()
                ? new Page.Stat(
                    "Cache hits", Formats.UNKNOWN, "sums do not say which query a hit was for")
                : OverviewPage.hitRate(visit));

    List<Panel> panels = new ArrayList<>(SavingsPage.brief(visit).toList());
    panels.add(
        finder
            .sampleText(fingerprint)
            .map(text -> sql(visit, text))
            .orElseGet(
                () ->
                    new Panel("sql", "SQL")
                        .withIntro(
                            "Its text was not collected; these jobs are grouped by Google's hash.")));
    List<CacheReport.Misses> misses = new CacheAnalysis(visit.reading(), visit.filter()).misses();
    if (!misses.isEmpty()) {
      panels.add(CachePage.reasons(visit, misses));
    }
    panels.add(Charts.spend(visit, Kind.USER.dimension()));
    panels.add(
        Breakdowns.tabbed(
            visit, "who", "Who runs it", Kind.USER, Kind.TOOL, Kind.ORIGIN, Kind.PROJECT));
    panels.add(Breakdowns.tabbed(visit, "where", "Its tables", Kind.TABLE, Kind.WRITTEN_TABLE));
    panels.add(Charts.costPerRun(visit));
    panels.add(JobListPage.costliest(visit, "Costliest runs"));
    String name = cube.name(Kind.FINGERPRINT.dimension(), fingerprint);
    String headline =
        total.cost() == null
            ? "The cost of " + name + " is unknown."
            : name
                + " cost "
                + visit.cost(total)
                + " in "
                + Formats.count(total.jobs(), "run")
                + (cadence.interval() == null ? "." : ", one " + cadence + ".");
    return new Page(
        "Query " + fingerprint, headline, stats, panels, Caveats.of(visit.spend()), true);
  }

  static Panel sql(Visit visit, String text) {
    boolean masked = !visit.reading().settings().keepQueryText();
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
