package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.querytab.analysis.explain.ChangeExplainer;
import dev.querytab.analysis.explain.DailyCostModel;
import dev.querytab.analysis.explain.MonthOutlook;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.explain.SpendChange;
import dev.querytab.analysis.resultcache.CacheAnalysis;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.FreeTier;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageCosts;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.math.BigDecimal;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;

/** What was spent, whether it changed and why, and where it went. */
public final class OverviewPage {
  private static final int CAUSES = 3;
  private static final int LABEL_TABS = 4;

  private static final ExecutorService HELPERS =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("overview-%d").build());

  private OverviewPage() {}

  public static Page of(PageRequest request) {
    Spend spend = request.spend();
    PeriodComparison comparison = new PeriodComparison(spend, WhyPage.against(request));
    // Summed first, so that the other thread needs nothing more from the reading.
    spend.total();
    CompletableFuture<List<SpendChange>> causes =
        CompletableFuture.supplyAsync(
            () ->
                request.wantsCsv()
                    ? new ChangeExplainer(comparison).all(request.limit("why", CAUSES))
                    : new ChangeExplainer(comparison).largest(CAUSES),
            HELPERS);
    CompletableFuture<Breakdown> unowned =
        causes.thenApply(unused -> spend.unowned(request.limit("unowned", Breakdowns.SHORT)));
    MonthOutlook month = MonthOutlook.of(request.session(), request.filter());
    List<Page.Stat> stats =
        List.of(
            monthSoFar(request, month),
            forecast(request, month),
            change(request, comparison),
            hitRate(request),
            savings(request));
    List<Panel> panels = new ArrayList<>();
    panels.add(
        Breakdowns.tabbed(
            request, "what", "What ran", Kind.FINGERPRINT, Kind.TOOL, Kind.ORIGIN, Kind.STATEMENT));
    panels.add(
        Breakdowns.tabbed(
            request, "who", "Who ran it", Kind.USER, Kind.TEAM, Kind.PROJECT, Kind.ACCOUNT));
    panels.add(
        Breakdowns.tabbed(
            request, "where", "On which data", Kind.TABLE, Kind.DATASET, Kind.WRITTEN_TABLE));
    panels.add(labels(request));

    panels.addAll(0, SavingsPage.brief(request).toList());
    panels.add(0, Charts.spend(request, Kind.USER.dimension()));

    List<String> notes = new ArrayList<>(SpendNotes.of(spend));
    Optional.ofNullable(comparison.timesLeftOut()).ifPresent(notes::add);
    notes.addAll(SpendNotes.rates(spend));
    if (month.storage() != null) {
      Period soFar = new Period(month.month().atDay(1), month.through(), request.period().zone());
      notes.add(
          "The month's storage is "
              + new StorageCosts(request.session())
                  .basis(request.filter().withDaysAsPeriod().during(soFar))
              + ".");
    }
    month.storageNote().ifPresent(notes::add);
    SpendNotes.ofTeams(spend).ifPresent(notes::add);
    BigDecimal freeTier = FreeTier.credit(request.session(), request.filter());
    if (freeTier != null && freeTier.signum() > 0) {
      notes.add(FreeTier.sentence(freeTier, request.formats()));
    }
    panels.add(
        0,
        new Panel("why", "Why it changed")
            .rows(
                request,
                WhyPage.listing(request, causes.join()),
                requireNonNullElse(comparison.timesLeftOut(), "Nothing changed."))
            .withLinks(List.of(new Page.Link("All causes", request.to("/why")))));
    panels.add(Breakdowns.unowned(request, unowned.join()));
    return new Page(
        "Overview", spent(request) + comparison.trend() + ".", stats, panels, notes, true);
  }

  static String spent(PageRequest request) {
    Totals total = request.spend().total();
    long days = request.spend().daysWithData();
    String when =
        days == request.spend().days().size() || days == 0
            ? "in " + Formats.count(request.spend().days().size(), "day")
            : "in the " + Formats.count(days, "day") + " with data";
    if (request.period().length() == 1) {
      when = "on " + Formats.day(request.period().from());
    }

    return total.cost() == null
        ? "The cost of compute " + when + " is unknown"
        : "Compute cost " + request.spend().atLeast() + request.cost(total) + " " + when;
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
        month.missingDays() == 0
            ? ""
            : "; " + Formats.count(month.missingDays(), "day") + " without data";
    gaps +=
        month.unpricedJobs() == 0
            ? ""
            : "; " + Formats.count(month.unpricedJobs(), "job") + " unpriced";
    gaps +=
        month.storage() == null || month.unpricedDatasets() == 0
            ? ""
            : "; " + Formats.count(month.unpricedDatasets(), "dataset") + " unpriced";
    String label = monthName(month) + (month.toDate() ? " to date" : "");
    return new Page.Stat(
            label,
            (month.total() != null && (month.storage() != null || month.estimated())
                    ? "≈\u00a0"
                    : "")
                + formats.money(month.total()),
            month.atLeast() + formats.money(month.compute()) + " compute, " + storage + gaps)
        .linking(request.url().during(month.month().atDay(1), month.through()));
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

  static Page.Stat change(PageRequest request, PeriodComparison comparison) {
    BigDecimal delta = comparison.likeForLike();
    if (delta == null) {
      return new Page.Stat("Change", Formats.UNKNOWN, "nothing to compare with");
    }
    if (comparison.lopsided()) {
      return new Page.Stat("Change", Formats.UNKNOWN, "too many jobs of one period are unpriced")
          .linking(request.to("/why"));
    }
    String tone = delta.signum() > 0 ? "up" : delta.signum() < 0 ? "down" : "";
    return new Page.Stat(
        "Change",
        request.formats().signedMoney(delta),
        "against " + Formats.period(comparison.before().filter().period()) + comparison.without(),
        tone,
        request.to("/why").href());
  }

  static Page.Stat hitRate(PageRequest request) {
    Double rate = CacheAnalysis.hitRate(request.session(), request.filter());
    return new Page.Stat(
            "Cache-hit rate",
            rate == null ? "-" : Formats.percent(rate),
            rate == null
                ? "no successful SELECTs, or their hits cannot be traced"
                : "of successful SELECTs")
        .linking(request.to("/cache"));
  }

  private static Page.Stat savings(PageRequest request) {
    SavingsReport savings = SavingsReport.of(request.session());
    List<OpenFinding> todos = savings.todos(request.filter().conditions());
    return new Page.Stat(
            "Savings on offer",
            SavingsPage.about(request, savings.total(todos)),
            "a month, from "
                + Formats.count(todos.stream().filter(OpenFinding::saves).count(), "change"))
        .linking(request.to("/savings"));
  }

  private static Panel labels(PageRequest request) {
    List<String> keys = request.spend().usage().labelKeys().stream().limit(LABEL_TABS).toList();
    if (keys.isEmpty()) {
      return new Panel("labels", "By label")
          .halfWidth()
          .withIntro("No job has a label, or labels were not exported.");
    }
    String key = request.url().option("key").orElse(keys.get(0));
    return Breakdowns.brief(request, "labels", "By label", Dimension.label(key))
        .withTabs(request.tabs("labels", "key", keys, key, Function.identity()));
  }

  private static String monthName(MonthOutlook month) {
    return month.month().getMonth().getDisplayName(TextStyle.FULL, Locale.US);
  }

  static Page.Stat costAndShare(PageRequest part, PageRequest all) {
    Totals total = part.spend().total();
    return new Page.Stat(
        "Cost",
        part.cost(total),
        Formats.percent(total.shareOf(all.spend().total())) + " of compute");
  }
}
