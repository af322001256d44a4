package dev.querytab.app.pages;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.storagecost.BillingModelAdvice;
import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.model.format.Formats;
import io.quarkus.qute.CheckedTemplate;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;

/** What storage costs under each billing model, and which datasets should switch. */
@Path("/storage")
public final class StoragePage {

  @CheckedTemplate(basePath = "pages")
  public record StorageView(
      Header header, String aboutSwitches, List<Advice> switches, Grid datasets, Grid tables)
      implements Page {}

  @CheckedTemplate(basePath = "pages")
  public record NoStorageView(Header header) implements Page {}

  private static final int ROWS = 20;
  private static final int SWITCHES = 10;
  private static final int MAX_IN_SCRIPT = 200;

  private final PageRenderer renderer;

  StoragePage(PageRenderer renderer) {
    this.renderer = renderer;
  }

  @GET
  @PageInfo(
      title = "Storage",
      place = Place.SAVINGS,
      position = 40,
      filters = {Kind.PROJECT, Kind.LOCATION, Kind.DATASET})
  public Response get() {
    return renderer.render(StoragePage::of);
  }

  public static Page of(PageRequest request) {
    StorageAnalysis analysis = new StorageAnalysis(request.session());
    StorageReport report = analysis.report(request.filter());
    List<String> notes = new ArrayList<>(report.notes());
    if (!StorageHistory.appliesTo(request.filter())) {
      notes.add(
          0,
          "Only filters on project, location and dataset apply to storage; the others are ignored here.");
    }
    String headline = report.headline(request.formats());
    if (report.datasets().isEmpty()) {
      return new NoStorageView(Page.Header.undated(headline, List.of(), notes));
    }
    LocalDate newest =
        Collections.max(Lists.transform(report.datasets(), each -> each.now().day()));
    notes.add(
        "Costs are for a month at the sizes of %s (UTC), before the free 10 GiB."
            .formatted(Formats.day(newest)));
    GridBuilder<StorageReport.Dataset> datasets =
        new GridBuilder<>(report.datasets())
            .text("dataset", "Dataset", dataset -> dataset.now().name())
            .style("advice")
            .link(dataset -> request.url().and(Kind.DATASET.dimension(), dataset.now().name()))
            .detail(dataset -> verdict(dataset.advice()) + dataset.advice().reason())
            .text("billing_model", "Billed on", dataset -> dataset.now().model())
            .shownAs(
                dataset ->
                    dataset.now().model() == null
                        ? Formats.UNKNOWN
                        : dataset.now().model().name().toLowerCase(Locale.ROOT))
            .style("time")
            .minor();
    GridState tablesState = request.paged("tables", ROWS);
    GridBuilder<StorageReport.Table> tables =
        new GridBuilder<>(analysis.tables(report.datasets(), tablesState.needed()))
            .text("table", "Table", StoragePage::name)
            .link(table -> request.detail(Kind.TABLE.dimension(), name(table)))
            .detail(
                table ->
                    table.deleted()
                        ? "dropped"
                        : table.type() == null || table.type().equals("BASE TABLE")
                            ? null
                            : table.type().toLowerCase(Locale.ROOT));
    List<Advice> switches = switches(request, report);
    String noSwitches =
        report.saving() == null
            ? "Could not check; each dataset below says why."
            : "No dataset that could be checked is worth switching.";
    return new StorageView(
        Page.Header.undated(headline, List.of(), notes),
        switches.isEmpty() ? noSwitches : BillingModelAdvice.LOCK_WARNING,
        switches,
        sizes(datasets, dataset -> dataset.now().bytes(), StorageReport.Dataset::costs)
            .buildPaged(request, request.paged("datasets", ROWS)),
        sizes(tables, StorageReport.Table::bytes, StorageReport.Table::costs)
            .buildPaged(request, tablesState));
  }

  private static List<Advice> switches(PageRequest request, StorageReport report) {
    List<StorageReport.Dataset> recommended = report.recommended();
    List<Advice> switches = new ArrayList<>();
    recommended.stream().limit(SWITCHES).forEach(dataset -> switches.add(advice(request, dataset)));
    if (recommended.size() > SWITCHES) {
      switches.add(theRest(request, recommended.subList(SWITCHES, recommended.size())));
    }
    report.datasets().stream()
        .filter(each -> each.advice().saving() == null && each.advice().statement() != null)
        .limit(SWITCHES)
        .forEach(dataset -> switches.add(advice(request, dataset)));
    return switches;
  }

  private static Advice advice(PageRequest request, StorageReport.Dataset dataset) {
    BillingModelAdvice advice = dataset.advice();
    String name = dataset.now().name();
    String heading =
        advice.saving() == null ? "Check " + name : save(request, advice.saving(), name);
    return new Advice(heading, advice.reason(), advice.statement());
  }

  private static String save(PageRequest request, BigDecimal saving, String on) {
    return "Save " + request.formats().money(saving) + " a month on " + on;
  }

  /** One script for the remaining datasets, so that the statements add up to the headline. */
  private static Advice theRest(PageRequest request, List<StorageReport.Dataset> datasets) {
    Map<String, StringJoiner> scripts = new TreeMap<>();
    for (StorageReport.Dataset dataset : Iterables.limit(datasets, MAX_IN_SCRIPT)) {
      if (dataset.advice().statement() != null) {
        scripts
            .computeIfAbsent(
                dataset.now().location(),
                location -> new StringJoiner("\n").add("-- " + Location.display(location)))
            .add(dataset.advice().statement());
      }
    }
    return new Advice(
        save(
            request,
            Amounts.sum(datasets, dataset -> dataset.advice().saving()),
            Formats.count(datasets.size(), "more dataset")),
        "Each saves less than those above. BigQuery runs a script in one location, so run each location's part by itself."
            + (datasets.size() > MAX_IN_SCRIPT
                ? " The script has the first "
                    + MAX_IN_SCRIPT
                    + "; querytab storage gives every statement."
                : ""),
        Strings.emptyToNull(Joiner.on('\n').join(scripts.values())));
  }

  private static <T> GridBuilder<T> sizes(
      GridBuilder<T> grid, Function<T, StoredBytes> bytes, Function<T, BillingModelCosts> costs) {
    return grid.bytes("active_logical_bytes", "Active", row -> bytes.apply(row).activeLogical())
        .detail(row -> Formats.bytes(bytes.apply(row).activePhysical()) + " physical")
        .minor()
        .bytes("long_term_logical_bytes", "Long-term", row -> bytes.apply(row).longTermLogical())
        .detail(row -> Formats.bytes(bytes.apply(row).longTermPhysical()) + " physical")
        .minor()
        .csvOnly("active_physical_bytes", row -> bytes.apply(row).activePhysical())
        .csvOnly("long_term_physical_bytes", row -> bytes.apply(row).longTermPhysical())
        .bytes("time_travel_bytes", "Time travel", row -> bytes.apply(row).timeTravel())
        .minor()
        .bytes("fail_safe_bytes", "Fail-safe", row -> bytes.apply(row).failSafe())
        .minor()
        .add("compression", "Ratio", Display.RATIO, row -> bytes.apply(row).compression())
        .minor()
        .money("logical_cost", "Logical cost", row -> costs.apply(row).logical())
        .money("physical_cost", "Physical cost", row -> costs.apply(row).physical())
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
