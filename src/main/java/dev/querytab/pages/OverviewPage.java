package dev.querytab.pages;

import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.querytab.cache.CacheAnalysis;
import dev.querytab.explain.Change;
import dev.querytab.explain.Comparison;
import dev.querytab.explain.DailyModel;
import dev.querytab.explain.Explainer;
import dev.querytab.explain.MonthOutlook;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Dimension.Kind;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.savings.Savings;
import dev.querytab.savings.Todo;
import dev.querytab.spend.Breakdown;
import dev.querytab.spend.Caveats;
import dev.querytab.spend.FreeTier;
import dev.querytab.spend.Spend;
import dev.querytab.storage.StorageCosts;
import dev.querytab.storage.StorageHistory;
import dev.querytab.usage.Totals;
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

  public static Page of(Visit visit) {
    Spend spend = visit.spend();
    Comparison comparison = new Comparison(spend, WhyPage.against(visit));
    // Summed first, so that the other thread needs nothing more from the reading.
    spend.total();
    CompletableFuture<List<Change>> causes =
        CompletableFuture.supplyAsync(
            () ->
                visit.wantsCsv()
                    ? new Explainer(comparison).all(visit.limit("why", CAUSES))
                    : new Explainer(comparison).largest(CAUSES),
            HELPERS);
    CompletableFuture<Breakdown> unowned =
        causes.thenApply(unused -> spend.unowned(visit.limit("unowned", Breakdowns.SHORT)));
    MonthOutlook month = MonthOutlook.of(visit.reading(), visit.filter());
    List<Page.Stat> stats =
        List.of(
            monthSoFar(visit, month),
            forecast(visit, month),
            change(visit, comparison),
            hitRate(visit),
            savings(visit));
    List<Panel> panels = new ArrayList<>();
    panels.add(
        Breakdowns.tabbed(
            visit, "what", "What ran", Kind.FINGERPRINT, Kind.TOOL, Kind.ORIGIN, Kind.STATEMENT));
    panels.add(
        Breakdowns.tabbed(
            visit, "who", "Who ran it", Kind.USER, Kind.TEAM, Kind.PROJECT, Kind.ACCOUNT));
    panels.add(
        Breakdowns.tabbed(
            visit, "where", "On which data", Kind.TABLE, Kind.DATASET, Kind.WRITTEN_TABLE));
    panels.add(labels(visit));

    panels.addAll(0, SavingsPage.brief(visit).toList());
    panels.add(0, Charts.spend(visit, Kind.USER.dimension()));

    List<String> notes = new ArrayList<>(Caveats.of(spend));
    Optional.ofNullable(comparison.timesLeftOut()).ifPresent(notes::add);
    notes.addAll(Caveats.rates(spend));
    if (month.storage() != null) {
      Period soFar = new Period(month.month().atDay(1), month.through(), visit.period().zone());
      notes.add(
          "The month's storage is "
              + new StorageCosts(visit.reading())
                  .basis(visit.filter().withDaysAsPeriod().during(soFar))
              + ".");
    }
    month.storageNote().ifPresent(notes::add);
    Caveats.ofTeams(spend).ifPresent(notes::add);
    BigDecimal freeTier = FreeTier.credit(visit.reading(), visit.filter());
    if (freeTier != null && freeTier.signum() > 0) {
      notes.add(FreeTier.sentence(freeTier, visit.formats()));
    }
    panels.add(
        0,
        new Panel("why", "Why it changed")
            .rows(
                visit,
                WhyPage.listing(visit, causes.join()),
                requireNonNullElse(comparison.timesLeftOut(), "Nothing changed."))
            .withLinks(List.of(new Page.Link("All causes", visit.to("/why")))));
    panels.add(Breakdowns.unowned(visit, unowned.join()));
    return new Page(
        "Overview", spent(visit) + comparison.trend() + ".", stats, panels, notes, true);
  }

  static String spent(Visit visit) {
    Totals total = visit.spend().total();
    long days = visit.spend().daysWithData();
    String when =
        days == visit.spend().days().size() || days == 0
            ? "in " + Formats.count(visit.spend().days().size(), "day")
            : "in the " + Formats.count(days, "day") + " with data";
    if (visit.period().length() == 1) {
      when = "on " + Formats.day(visit.period().from());
    }

    return total.cost() == null
        ? "The cost of compute " + when + " is unknown"
        : "Compute cost " + visit.spend().atLeast() + visit.cost(total) + " " + when;
  }

  private static Page.Stat monthSoFar(Visit visit, MonthOutlook month) {
    Formats formats = visit.formats();
    String storage =
        month.storage() != null
            ? "≈\u00a0" + formats.money(month.storage()) + " storage"
            : StorageHistory.appliesTo(visit.filter())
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
        .linking(visit.place().during(month.month().atDay(1), month.through()));
  }

  private static Page.Stat forecast(Visit visit, MonthOutlook month) {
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
              : "needs " + DailyModel.MIN_DAYS + " complete days");
    }
    Formats formats = visit.formats();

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

  static Page.Stat change(Visit visit, Comparison comparison) {
    BigDecimal delta = comparison.likeForLike();
    if (delta == null) {
      return new Page.Stat("Change", Formats.UNKNOWN, "nothing to compare with");
    }
    if (comparison.lopsided()) {
      return new Page.Stat("Change", Formats.UNKNOWN, "too many jobs of one period are unpriced")
          .linking(visit.to("/why"));
    }
    String tone = delta.signum() > 0 ? "up" : delta.signum() < 0 ? "down" : "";
    return new Page.Stat(
        "Change",
        visit.formats().signedMoney(delta),
        "against " + Formats.period(comparison.before().filter().period()) + comparison.without(),
        tone,
        visit.to("/why").url());
  }

  static Page.Stat hitRate(Visit visit) {
    Double rate = CacheAnalysis.hitRate(visit.reading(), visit.filter());
    return new Page.Stat(
            "Cache-hit rate",
            rate == null ? "-" : Formats.percent(rate),
            rate == null
                ? "no successful SELECTs, or their hits cannot be traced"
                : "of successful SELECTs")
        .linking(visit.to("/cache"));
  }

  private static Page.Stat savings(Visit visit) {
    Savings savings = Savings.of(visit.reading());
    List<Todo> todos = savings.todos(visit.filter().conditions());
    return new Page.Stat(
            "Savings on offer",
            SavingsPage.about(visit, savings.total(todos)),
            "a month, from " + Formats.count(todos.stream().filter(Todo::saves).count(), "change"))
        .linking(visit.to("/savings"));
  }

  private static Panel labels(Visit visit) {
    List<String> keys =
        visit.spend().selection().cube().labelKeys().stream().limit(LABEL_TABS).toList();
    if (keys.isEmpty()) {
      return new Panel("labels", "By label")
          .halfWidth()
          .withIntro("No job has a label, or labels were not exported.");
    }
    String key = visit.place().option("key").orElse(keys.get(0));
    return Breakdowns.brief(visit, "labels", "By label", Dimension.label(key))
        .withTabs(visit.tabs("labels", "key", keys, key, Function.identity()));
  }

  private static String monthName(MonthOutlook month) {
    return month.month().getMonth().getDisplayName(TextStyle.FULL, Locale.US);
  }

  static Page.Stat costAndShare(Visit part, Visit all) {
    Totals total = part.spend().total();
    return new Page.Stat(
        "Cost",
        part.cost(total),
        Formats.percent(total.shareOf(all.spend().total())) + " of compute");
  }
}
