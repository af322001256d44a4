package dev.querytab.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.answers.Html;
import dev.querytab.explain.Change;
import dev.querytab.explain.Comparison;
import dev.querytab.explain.Explainer;
import dev.querytab.importer.ImportReport;
import dev.querytab.ledger.Dimension.Kind;
import dev.querytab.ledger.FilterRequest;
import dev.querytab.ledger.Formats;
import dev.querytab.rules.Check;
import dev.querytab.rules.Finding;
import dev.querytab.savings.Savings;
import dev.querytab.savings.Todo;
import dev.querytab.spend.Breakdown;
import dev.querytab.spend.Caveats;
import dev.querytab.storage.StorageAnalysis;
import dev.querytab.storage.StorageReport;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Reading;
import io.quarkus.qute.Template;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one-file report: what was spent, why it changed, and what to change. */
public record Audit(
    String headline,
    String period,
    List<Page.Stat> stats,
    List<String> notes,
    List<Bar> days,
    List<Ranked> rankings,
    List<Item> items,
    List<String> checks,
    List<String> sources) {
  private static final Template HTML = Html.template("audit/audit.html");
  private static final int ROWS = 10;
  private static final int MOST_ITEMS = 40;

  /**
   * A row with a bar.
   *
   * @param width in percent of the longest
   */
  public record Bar(String label, String value, int width) {}

  /** A titled list. */
  public record Ranked(String title, List<Bar> rows) {}

  /** A finding with its money in words. */
  public record Item(int number, String worth, String owner, Finding finding, String overlap) {}

  public static Audit of(Reading reading, List<ImportReport> reports) {
    Formats formats = reading.settings().formats();
    LocalDate last = reading.newestDay();
    LocalDate first =
        Collections.max(
            List.of(
                LocalDate.ofInstant(reading.inventory().oldest(), formats.zone()),
                last.minusDays(FilterRequest.DEFAULT_DAYS - 1)));
    Visit visit = Visit.of(Place.parse("/", Map.of(), formats.zone()).during(first, last), reading);
    Savings savings = Savings.of(reading);
    List<Todo> todos = savings.todos(List.of());
    StorageReport storage = new StorageAnalysis(reading).report(visit.filter());
    boolean anyJobs = reading.inventory().hasJobs();
    List<String> notes =
        Stream.of(
                anyJobs ? Caveats.of(visit.spend()) : List.<String>of(),
                anyJobs
                    ? Stream.ofNullable(
                            new Comparison(visit.spend(), Comparison.Against.PREVIOUS)
                                .timesLeftOut())
                        .toList()
                    : List.<String>of(),
                storage.notes(),
                savings.notes(List.of(), formats),
                todos.size() > MOST_ITEMS
                    ? List.of(
                        "Only the first "
                            + MOST_ITEMS
                            + " of "
                            + todos.size()
                            + " findings are shown; the total has them all.")
                    : List.<String>of(),
                List.of(Frame.prices(visit)))
            .flatMap(List::stream)
            .toList();
    return new Audit(
        (anyJobs ? OverviewPage.spent(visit) + ". " : storage.headline(formats) + " ")
            + savings.headline(todos, formats),
        anyJobs ? Formats.period(visit.period()) : "Storage only",
        List.of(
            new Page.Stat(
                "Compute",
                visit.cost(visit.spend().total()),
                anyJobs
                    ? Formats.count(visit.spend().total().jobs(), "job")
                    : "no jobs were exported"),
            new Page.Stat(
                "Storage",
                formats.money(storage.cost()),
                storage.datasets().isEmpty() ? "no table sizes were exported" : "a month"),
            new Page.Stat(
                "Savings on offer", SavingsPage.about(visit, savings.total(todos)), "a month"),
            OverviewPage.hitRate(visit)),
        notes,
        anyJobs
            ? bars(
                visit.spend().days(),
                day ->
                    Formats.day(day.day())
                        + (day.extent() == Coverage.Extent.PARTIAL ? " (part)" : ""),
                day -> day.totals().cost(),
                formats::money)
            : List.of(),
        rankings(visit, storage).stream().filter(ranked -> !ranked.rows().isEmpty()).toList(),
        IntStream.range(0, Math.min(MOST_ITEMS, todos.size()))
            .mapToObj(index -> item(index + 1, todos.get(index), formats))
            .toList(),
        savings.gaps().entrySet().stream()
            .map(
                gap ->
                    gap.getKey()
                        + " ("
                        + gap.getValue().stream()
                            .map(Check::title)
                            .collect(Collectors.joining("; "))
                        + ")")
            .toList(),
        reports.stream()
            .flatMap(report -> Stream.concat(Stream.of(report.summary()), report.notes().stream()))
            .toList());
  }

  private static Item item(int number, Todo todo, Formats formats) {
    return new Item(
        number,
        Todo.worth(todo.finding(), formats),
        requireNonNullElse(todo.finding().owner(), Formats.UNKNOWN),
        todo.finding(),
        requireNonNullElse(todo.overlap(formats), ""));
  }

  private static List<Ranked> rankings(Visit visit, StorageReport storage) {
    Formats formats = visit.formats();
    List<Ranked> rankings = new ArrayList<>();
    rankings.add(
        new Ranked(
            "Why it changed against the period before",
            bars(
                new Explainer(new Comparison(visit.spend(), Comparison.Against.PREVIOUS))
                    .largest(ROWS / 2),
                Change::sentence,
                Change::delta,
                formats::signedMoney)));
    for (Kind kind : List.of(Kind.FINGERPRINT, Kind.USER, Kind.TOOL, Kind.PROJECT, Kind.TABLE)) {
      List<Breakdown.Line> lines = visit.spend().by(kind.dimension(), ROWS).rows();
      if (lines.stream().anyMatch(line -> line.key() != null)) {
        rankings.add(
            new Ranked(
                "Compute by " + kind.dimension().title().toLowerCase(Locale.ROOT),
                bars(lines, Breakdown.Line::name, line -> line.totals().cost(), formats::money)));
      }
    }
    rankings.add(
        new Ranked(
            "Storage by dataset, a month",
            bars(
                storage.datasets().stream().limit(ROWS).toList(),
                dataset -> dataset.now().name(),
                StorageReport.Dataset::cost,
                formats::money)));
    return rankings;
  }

  private static <T> List<Bar> bars(
      List<T> rows,
      Function<T, String> label,
      Function<T, @Nullable BigDecimal> amount,
      Function<@Nullable BigDecimal, String> show) {
    ToDoubleFunction<T> size =
        row -> requireNonNullElse(amount.apply(row), BigDecimal.ZERO).abs().doubleValue();
    double longest = rows.stream().mapToDouble(size).max().orElse(0);
    return rows.stream()
        .map(
            row ->
                new Bar(
                    label.apply(row),
                    show.apply(amount.apply(row)),
                    longest == 0 ? 0 : (int) Math.ceil(100 * size.applyAsDouble(row) / longest)))
        .toList();
  }

  public String html() {
    return HTML.data("audit", this).render();
  }
}
