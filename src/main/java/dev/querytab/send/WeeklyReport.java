package dev.querytab.send;

import com.google.common.base.Ascii;
import dev.querytab.alert.BudgetBurn;
import dev.querytab.alert.Budgets;
import dev.querytab.cache.CacheAnalysis;
import dev.querytab.cache.CacheReport;
import dev.querytab.config.EmailSettings;
import dev.querytab.explain.Comparison;
import dev.querytab.explain.DailyModel;
import dev.querytab.explain.Explainer;
import dev.querytab.explain.MonthOutlook;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Dimension.Kind;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Period;
import dev.querytab.savings.Savings;
import dev.querytab.savings.Todo;
import dev.querytab.send.Letter.Line;
import dev.querytab.spend.Caveats;
import dev.querytab.spend.DaySpend;
import dev.querytab.spend.Spend;
import dev.querytab.storage.StorageAnalysis;
import dev.querytab.storage.StorageHistory;
import dev.querytab.storage.StorageReport;
import dev.querytab.usage.Accounts;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Totals;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The week against the last, as an email. */
public final class WeeklyReport {
  private static final int ROWS = 5;
  private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEE d MMM", Locale.US);

  private final Reading reading;
  private final Filter filter;
  private final Spend spend;
  private final Formats formats;
  private final List<Letter.Section> sections = new ArrayList<>();

  private WeeklyReport(Reading reading, Filter filter) {
    this.reading = reading;
    this.filter = filter;
    this.spend = new Spend(reading, filter);
    this.formats = reading.settings().formats();
  }

  /** For the seven days that end with this one. */
  public static Letter of(Reading reading, EmailSettings.Audience audience, LocalDate lastDay) {
    return new WeeklyReport(
            reading,
            new Filter(
                Period.endingOn(lastDay, 7, reading.settings().zone()), audience.conditions()))
        .write(audience.name());
  }

  /** The last day that is over, or that the data has. */
  public static LocalDate latestDay(Reading reading, Instant now) {
    ZoneId zone = reading.settings().zone();
    return Collections.min(
        List.of(LocalDate.ofInstant(now, zone).minusDays(1), reading.newestDay()));
  }

  private Letter write(String team) {
    Comparison comparison = new Comparison(spend, Comparison.Against.PREVIOUS);
    Totals total = spend.total();
    Double change = comparison.change();
    String figure = total.cost() == null ? "cost unknown" : cost(total);
    String trend =
        change == null
            ? ""
            : Math.abs(change) < 0.005
                ? ", as the week before"
                : (change > 0 ? ", up " : ", down ") + Formats.wholePercent(Math.abs(change));
    boolean whole = spend.days().stream().allMatch(day -> day.extent() == Coverage.Extent.COMPLETE);

    add(
        "Before you quote this",
        Stream.concat(Caveats.of(spend).stream(), Stream.ofNullable(comparison.timesLeftOut()))
            .limit(2 * ROWS)
            .map(note -> new Line(note, "")));
    add(
        "Why it changed",
        new Explainer(comparison)
            .largest(ROWS).stream()
                .map(
                    cause ->
                        new Line(
                            Accounts.shorten(cause.sentence()),
                            formats.signedMoney(cause.delta()))));
    savings();
    add("Budgets and forecast", Stream.concat(Stream.of(month()), budgets()));
    top("Top users", Kind.USER.dimension());
    top("Top queries", Kind.FINGERPRINT.dimension());
    spend.selection().cube().labelKeys().stream()
        .limit(1)
        .forEach(
            key ->
                top(
                    "Top values of the label " + Ascii.truncate(key, 63, "…"),
                    Dimension.label(key)));
    CacheReport cache = new CacheAnalysis(reading, filter).report();
    add(
        "Cache",
        Stream.of(
            new Line("Hit rate of successful SELECTs", Formats.percent(cache.hitRate())),
            new Line("Spent on queries that had run before", formats.money(cache.repeatedCost()))));
    if (StorageHistory.appliesTo(filter)) {
      StorageReport storage = new StorageAnalysis(reading).report(filter);
      add(
          "Storage",
          Stream.concat(Stream.of(storage.headline(formats)), storage.notes().stream().limit(ROWS))
              .map(note -> new Line(note, "")));
    }
    String period = Formats.period(filter.period());
    return new Letter(
        "BigQuery"
            + (team.isEmpty() ? "" : " for " + team)
            + ": "
            + figure
            + trend
            + (whole || total.cost() == null ? "" : ", with gaps")
            + " ("
            + period
            + ")",
        (total.cost() == null
                ? "The cost of compute is unknown for "
                : "Compute cost " + figure + " from ")
            + period
            + ". "
            + comparison.headline(formats),
        bars(comparison),
        sections,
        reading.settings().url() + "/" + filter.queryString());
  }

  private void savings() {
    Savings savings = Savings.of(reading);
    List<Todo> todos = savings.todos(filter.conditions());
    add(
        "What to change",
        Stream.concat(
            Stream.of(new Line(savings.headline(todos, formats), "")),
            todos.stream()
                .limit(ROWS)
                .map(
                    todo ->
                        new Line(
                            (todo.reopened() == null ? "" : "Back after a fix: ")
                                + todo.finding().title()
                                + ".",
                            todo.counted() != null
                                ? "≈ " + formats.money(todo.counted()) + " a month"
                                : todo.finding().atStake() == null
                                    ? ""
                                    : formats.money(todo.finding().atStake()) + " at stake"))));
    if (filter.conditions().isEmpty()) {
      add(
          "Savings realised",
          savings.ledger().stream()
              .filter(line -> line.monthlySaving() != null)
              .limit(ROWS)
              .map(
                  line ->
                      new Line(
                          line.fix().promise().title() + ". " + line.status(),
                          formats.money(line.monthlySaving()) + " a month")));
    }
  }

  private List<Letter.Bar> bars(Comparison comparison) {
    List<DaySpend> days =
        Stream.concat(comparison.before().days().stream(), spend.days().stream()).toList();
    double highest =
        days.stream().mapToDouble(day -> day.totals().pricedCost().doubleValue()).max().orElse(0);
    return days.stream()
        .map(
            day ->
                new Letter.Bar(
                    DAY.format(day.day()),
                    day.extent() == Coverage.Extent.MISSING
                        ? "no data"
                        : formats.money(day.totals().cost())
                            + (day.extent() == Coverage.Extent.PARTIAL ? " (part)" : ""),
                    highest == 0
                        ? 0
                        : (int) Math.ceil(100 * day.totals().pricedCost().doubleValue() / highest),
                    !filter.period().contains(day.day())))
        .toList();
  }

  private Line month() {
    MonthOutlook month = MonthOutlook.of(reading, filter);
    MonthOutlook.Forecast forecast = month.forecast();
    String name = month.month().getMonth().getDisplayName(TextStyle.FULL, Locale.US);
    String what = month.storage() == null ? "compute" : "compute and storage";
    return forecast == null
        ? new Line(
            "Forecast for " + name + ": it needs " + DailyModel.MIN_DAYS + " complete days.",
            Formats.UNKNOWN)
        : new Line(
            "Forecast for "
                + name
                + ", "
                + what
                + ": likely "
                + formats.money(forecast.low())
                + " to "
                + formats.money(forecast.high())
                + ".",
            "≈ " + formats.money(forecast.expected()));
  }

  /** A team's email has only the budgets that lie within its filter. */
  private Stream<Line> budgets() {
    return Budgets.all(reading).stream()
        .filter(budget -> budget.conditions().containsAll(filter.conditions()))
        .limit(2 * ROWS)
        .map(budget -> BudgetBurn.of(reading, budget, filter.period().to()))
        .map(
            burn ->
                new Line(
                    burn.budget().name()
                        + ", "
                        + Formats.period(burn.term())
                        + ": "
                        + burn.sentence(formats),
                    ""));
  }

  private void top(String title, Dimension dimension) {
    add(
        title,
        spend.by(dimension, ROWS).rows().stream()
            .map(line -> new Line(Accounts.shorten(line.name()), cost(line.totals()))));
  }

  private String cost(Totals totals) {
    return (totals.estimated() ? "≈ " : "") + formats.money(totals.cost());
  }

  private void add(String title, Stream<Line> lines) {
    List<Line> listed = lines.toList();
    if (!listed.isEmpty()) {
      sections.add(new Letter.Section(title, listed));
    }
  }
}
