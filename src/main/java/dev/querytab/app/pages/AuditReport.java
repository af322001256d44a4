package dev.querytab.app.pages;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.explain.Cause;
import dev.querytab.analysis.explain.Causes;
import dev.querytab.analysis.explain.PeriodComparison;
import dev.querytab.analysis.spend.Breakdown;
import dev.querytab.analysis.spend.SpendNotes;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.ingest.importer.ImportReport;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.filter.FilterRequest;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.OfflineTemplate;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.tracking.OpenFinding;
import dev.querytab.savings.tracking.SavingsReport;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The audit command's self-contained HTML: what was spent, why it changed, and what to change. */
public record AuditReport(
    String headline,
    String period,
    List<Page.Stat> stats,
    List<String> notes,
    List<Bar> days,
    List<Ranked> rankings,
    List<Item> items,
    List<String> checks,
    List<String> sources) {
  private static final OfflineTemplate<AuditReport> HTML =
      new OfflineTemplate<>("audit/report.html", AuditReport.class);
  private static final int ROWS = 10;
  private static final int MAX_ITEMS = 40;

  /** A row with a bar, whose width is in percent of the longest. */
  public record Bar(String label, String value, int width) {}

  /** A titled list of bars. */
  public record Ranked(String title, List<Bar> rows) {}

  /** A finding with its money in words. */
  public record Item(int number, String worth, String owner, Finding finding, String overlap) {}

  public static AuditReport of(ReadSession session, List<ImportReport> reports) {
    Formats formats = session.settings().formats();
    LocalDate last = session.newestDay();
    LocalDate oldest = LocalDate.ofInstant(session.summary().oldest(), formats.zone());
    LocalDate first =
        Collections.max(List.of(oldest, last.minusDays(FilterRequest.DEFAULT_DAYS - 1)));
    PageRequest request =
        PageRequest.of(PageUrl.parse("/", Map.of(), formats.zone()).during(first, last), session);
    SavingsReport savings = SavingsReport.of(session);
    List<OpenFinding> findings = savings.openFindings(List.of());
    StorageReport storage = new StorageAnalysis(session).report(request.filter());
    boolean anyJobs = session.summary().hasJobs();
    PeriodComparison comparison =
        new PeriodComparison(request.spend(), PeriodComparison.Against.PREVIOUS);
    List<String> notes = new ArrayList<>();
    if (anyJobs) {
      notes.addAll(SpendNotes.all(request.spend()));
      Optional.ofNullable(comparison.timesLeftOut()).ifPresent(notes::add);
    }
    notes.addAll(storage.notes());
    notes.addAll(savings.notes(List.of(), formats));
    if (findings.size() > MAX_ITEMS) {
      notes.add(
          "Only the first %s of %s findings are shown; the total has them all."
              .formatted(MAX_ITEMS, findings.size()));
    }
    notes.add(PageLayout.prices(request));
    return new AuditReport(
        (anyJobs ? SpendStats.spent(request) + ". " : storage.headline(formats) + " ")
            + savings.headline(findings, formats),
        anyJobs ? Formats.period(request.period()) : "Storage only",
        List.of(
            new Page.Stat(
                    "Compute",
                    request.cost(request.spend().total()),
                    anyJobs
                        ? Formats.count(request.spend().total().jobs(), "job")
                        : "no jobs were exported")
                .exactly(request.spend().total().cost(), request.formats()),
            new Page.Stat(
                    "Storage",
                    formats.money(storage.cost()),
                    storage.datasets().isEmpty() ? "no table sizes were exported" : "a month")
                .exactly(storage.cost(), formats),
            new Page.Stat("Potential savings", request.estimate(savings.total(findings)), "a month")
                .exactly(savings.total(findings), request.formats()),
            SpendStats.hitRate(request)),
        notes,
        anyJobs
            ? bars(
                request.spend().days(),
                day ->
                    Formats.day(day.day())
                        + (day.extent() == Coverage.Extent.PARTIAL ? " (part)" : ""),
                day -> day.totals().cost(),
                formats::money)
            : List.of(),
        rankings(request, comparison, storage),
        IntStream.range(0, Math.min(MAX_ITEMS, findings.size()))
            .mapToObj(index -> item(index + 1, findings.get(index), formats))
            .toList(),
        savings.gaps().entrySet().stream()
            .map(gap -> gap.getKey() + " (" + SavingsPage.titles(gap.getValue()) + ")")
            .toList(),
        reports.stream()
            .flatMap(report -> Stream.concat(Stream.of(report.summary()), report.notes().stream()))
            .toList());
  }

  private static Item item(int number, OpenFinding open, Formats formats) {
    return new Item(
        number,
        OpenFinding.describeAmount(open.finding(), formats),
        requireNonNullElse(open.finding().owner(), Formats.UNKNOWN),
        open.finding(),
        requireNonNullElse(open.overlap(formats), ""));
  }

  private static List<Ranked> rankings(
      PageRequest request, PeriodComparison comparison, StorageReport storage) {
    Formats formats = request.formats();
    List<Ranked> rankings = new ArrayList<>();
    List<Cause> changes = Causes.main(comparison, ROWS / 2);
    rankings.add(
        new Ranked(
            "Why it changed against the period before",
            bars(changes, Cause::sentence, Cause::delta, formats::signedMoney)));
    for (Kind kind :
        List.of(Kind.WORKLOAD, Kind.FINGERPRINT, Kind.USER, Kind.TOOL, Kind.PROJECT, Kind.TABLE)) {
      List<Breakdown.Line> lines = request.spend().by(kind.dimension(), ROWS).rows();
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
    rankings.removeIf(ranked -> ranked.rows().isEmpty());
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
    List<Bar> bars = new ArrayList<>();
    for (T row : rows) {
      int width = longest == 0 ? 0 : (int) Math.ceil(100 * size.applyAsDouble(row) / longest);
      bars.add(new Bar(label.apply(row), show.apply(amount.apply(row)), width));
    }
    return bars;
  }

  public String html() {
    return HTML.render(this);
  }
}
