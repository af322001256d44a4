package dev.querytab.app.pages;

import com.google.common.base.Strings;
import dev.querytab.analysis.storagecost.BillingModelAdvice;
import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What storage costs under each billing model, and which datasets should switch. */
public final class StoragePage {
  private static final int ROWS = 50;
  private static final int REMEDIES = 10;

  private StoragePage() {}

  public static Page of(PageRequest request) {
    StorageAnalysis analysis = new StorageAnalysis(request.session());
    StorageReport report = analysis.report(request.filter());
    List<String> notes = new ArrayList<>(report.notes());
    if (!StorageHistory.appliesTo(request.filter())) {
      notes.add(
          0,
          "Only filters on project, location and dataset apply to storage; the others are ignored here.");
    }
    if (report.datasets().isEmpty()) {
      Panel none =
          new Panel("datasets", "Datasets")
              .withIntro(
                  "There are no table sizes here. The collector reads them daily, and the status page says if it cannot. Or import the result of queries/bigquery/export-storage.sql.");
      return new Page(
          "Storage", report.headline(request.formats()), List.of(), List.of(none), notes, false);
    }
    LocalDate newest =
        report.datasets().stream()
            .map(dataset -> dataset.now().day())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    notes.add(
        "Costs are for a month at the sizes of "
            + Formats.day(newest)
            + " (UTC), before the free 10 GiB.");
    GridBuilder<StorageReport.Dataset> datasets =
        new GridBuilder<>(
                report.datasets().stream().limit(request.limit("datasets", ROWS)).toList())
            .text("dataset", "Dataset", dataset -> dataset.now().name())
            .style("advice")
            .link(
                dataset ->
                    request.url().and(Dimension.Kind.DATASET.dimension(), dataset.now().name()))
            .detail(dataset -> verdict(dataset.advice()) + dataset.advice().reason())
            .text("billing_model", "Billed on", dataset -> dataset.now().model())
            .shownAs(
                dataset ->
                    dataset.now().model() == null
                        ? Formats.UNKNOWN
                        : dataset.now().model().name().toLowerCase(Locale.ROOT))
            .style("time");
    GridBuilder<StorageReport.Table> tables =
        new GridBuilder<>(analysis.tables(report.datasets(), request.limit("tables", ROWS)))
            .text("table", "Table", StoragePage::name)
            .link(table -> request.detail(Dimension.Kind.TABLE.dimension(), name(table)))
            .detail(
                table ->
                    table.deleted()
                        ? "dropped"
                        : table.type() == null || table.type().equals("BASE TABLE")
                            ? null
                            : table.type().toLowerCase(Locale.ROOT));
    List<Panel> panels =
        List.of(
            switches(request, report),
            new Panel(
                    "datasets",
                    report.datasets().size() > ROWS
                        ? "The " + ROWS + " costliest datasets"
                        : "Datasets")
                .rows(
                    request,
                    sizes(datasets, dataset -> dataset.now().bytes(), StorageReport.Dataset::costs),
                    ""),
            new Panel("tables", "The largest tables")
                .withIntro(
                    "Active and long-term sizes are logical, with physical beneath. Active physical includes time travel.")
                .rows(
                    request,
                    sizes(tables, StorageReport.Table::bytes, StorageReport.Table::costs),
                    ""));
    return new Page("Storage", report.headline(request.formats()), List.of(), panels, notes, false);
  }

  private static Panel switches(PageRequest request, StorageReport report) {
    List<StorageReport.Dataset> recommended = report.recommended();
    List<Panel.Remedy> remedies =
        Stream.concat(
                recommended.stream().limit(REMEDIES),
                report.datasets().stream()
                    .filter(
                        dataset ->
                            dataset.advice().saving() == null
                                && dataset.advice().statement() != null)
                    .limit(REMEDIES))
            .map(
                dataset -> {
                  BillingModelAdvice advice = dataset.advice();
                  String heading =
                      advice.saving() == null
                          ? "Check " + dataset.now().name()
                          : "Save "
                              + request.formats().money(advice.saving())
                              + " a month on "
                              + dataset.now().name();
                  return new Panel.Remedy(heading, advice.reason(), advice.statement());
                })
            .collect(Collectors.toCollection(ArrayList::new));
    if (recommended.size() > REMEDIES) {
      remedies.add(REMEDIES, theRest(request, recommended.subList(REMEDIES, recommended.size())));
    }
    String none =
        report.saving() == null
            ? "Could not check; each dataset below says why."
            : "No dataset that could be checked is worth switching.";
    return new Panel("switches", "Billing models to switch")
        .withIntro(remedies.isEmpty() ? none : BillingModelAdvice.LOCK_WARNING)
        .withRemedies(remedies);
  }

  /** So that the statements on the page add up to its headline. */
  private static Panel.Remedy theRest(PageRequest request, List<StorageReport.Dataset> datasets) {
    List<BillingModelAdvice> advice = datasets.stream().map(StorageReport.Dataset::advice).toList();
    BigDecimal saving =
        advice.stream()
            .map(BillingModelAdvice::saving)
            .filter(Objects::nonNull)
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return new Panel.Remedy(
        "Save "
            + request.formats().money(saving)
            + " a month on "
            + Formats.count(datasets.size(), "more dataset"),
        "Each saves less than those above. BigQuery runs a script in one location, so run each location's part by itself.",
        Strings.emptyToNull(
            datasets.stream()
                .filter(dataset -> dataset.advice().statement() != null)
                .collect(
                    Collectors.groupingBy(
                        dataset -> dataset.now().location(),
                        TreeMap::new,
                        Collectors.mapping(
                            dataset -> dataset.advice().statement(), Collectors.joining("\n"))))
                .entrySet()
                .stream()
                .map(place -> "-- " + Location.display(place.getKey()) + "\n" + place.getValue())
                .collect(Collectors.joining("\n"))));
  }

  private static <T> GridBuilder<T> sizes(
      GridBuilder<T> listing,
      Function<T, StoredBytes> bytes,
      Function<T, BillingModelCosts> costs) {
    return listing
        .add(
            "active_logical_bytes",
            "Active",
            Display.BYTES,
            row -> bytes.apply(row).activeLogical())
        .detail(row -> Formats.bytes(bytes.apply(row).activePhysical()) + " physical")
        .minor()
        .add(
            "long_term_logical_bytes",
            "Long-term",
            Display.BYTES,
            row -> bytes.apply(row).longTermLogical())
        .detail(row -> Formats.bytes(bytes.apply(row).longTermPhysical()) + " physical")
        .minor()
        .csvOnly("active_physical_bytes", row -> bytes.apply(row).activePhysical())
        .csvOnly("long_term_physical_bytes", row -> bytes.apply(row).longTermPhysical())
        .add(
            "time_travel_bytes", "Time travel", Display.BYTES, row -> bytes.apply(row).timeTravel())
        .minor()
        .add("fail_safe_bytes", "Fail-safe", Display.BYTES, row -> bytes.apply(row).failSafe())
        .minor()
        .add("compression", "Ratio", Display.RATIO, row -> bytes.apply(row).compression())
        .minor()
        .add("logical_cost", "Logical cost", Display.MONEY, row -> costs.apply(row).logical())
        .add("physical_cost", "Physical cost", Display.MONEY, row -> costs.apply(row).physical())
        .csvOnly("saving", row -> costs.apply(row).saving());
  }

  private static String verdict(BillingModelAdvice advice) {
    return switch (advice.verdict()) {
      case SWITCH -> "Switch. ";
      case STAY -> "Stay. ";
      case COULD_NOT_CHECK -> "Could not check. ";
    };
  }

  private static String name(StorageReport.Table table) {
    return table.dataset().name() + "." + table.name();
  }
}
