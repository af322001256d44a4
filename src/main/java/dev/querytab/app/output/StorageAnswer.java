package dev.querytab.app.output;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.analysis.storagecost.BillingModelAdvice;
import dev.querytab.analysis.storagecost.BillingModelCosts;
import dev.querytab.analysis.storagecost.DatasetDay;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageHistory;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.DataTable.Display;
import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.format.Json;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The output of the {@code storage} command: cost under each billing model, with advice. */
public final class StorageAnswer {
  public enum By {
    DATASET,
    TABLE
  }

  private static final DataTable.Columns<BillingModelCosts> COSTS =
      new DataTable.Columns<BillingModelCosts>()
          .add("logical_cost", "Logical", Display.MONEY, BillingModelCosts::logical)
          .add("physical_cost", "Physical", Display.MONEY, BillingModelCosts::physical)
          .add("saving", "Difference", Display.MONEY, BillingModelCosts::saving);

  private static final DataTable.Columns<StoredBytes> BYTES =
      new DataTable.Columns<StoredBytes>()
          .add("active_logical_bytes", StoredBytes::activeLogical)
          .add("long_term_logical_bytes", StoredBytes::longTermLogical)
          .add("active_physical_bytes", StoredBytes::activePhysical)
          .add("long_term_physical_bytes", StoredBytes::longTermPhysical)
          .add("time_travel_bytes", StoredBytes::timeTravel)
          .add("fail_safe_bytes", StoredBytes::failSafe)
          .add("compression", StoredBytes::compression);

  private static final DataTable.Columns<DatasetDay> DATASET =
      new DataTable.Columns<DatasetDay>()
          .add("project", "Project", Display.TEXT, DatasetDay::project)
          .add("dataset", "Dataset", Display.TEXT, DatasetDay::dataset)
          .add("location", DatasetDay::location)
          .add("snapshot_day", DatasetDay::day)
          .add("billing_model", "Model", Display.TEXT, DatasetDay::model);

  private StorageAnswer() {}

  public static Answer of(ReadSession session, Filter filter, By by) {
    if (!StorageHistory.appliesTo(filter)) {
      throw new InputException("Storage can be filtered only by project, location or dataset");
    }
    StorageAnalysis analysis = new StorageAnalysis(session);
    StorageReport report = analysis.report(filter);
    DataTable table =
        by == By.DATASET
            ? datasets(report)
            : tables(analysis.tables(report.datasets(), Integer.MAX_VALUE));

    ObjectNode json = Json.object().put("currency", session.pricing().terms().currency());
    json.set("cost", Json.value(report.cost()));
    json.set("recommended_saving", Json.value(report.saving()));
    json.putPOJO("rows", table);

    Formats formats = session.settings().formats().exact();
    List<String> notes = new ArrayList<>(report.notes());
    if (report.datasets().isEmpty()) {
      notes.add(
          "There are no table sizes here. Collect them, or import the result of queries/bigquery/export-storage.sql.");
    }
    for (StorageReport.Dataset dataset : report.datasets()) {
      BillingModelAdvice advice = dataset.advice();
      String name = dataset.now().name();
      if (advice.statement() != null) {
        notes.add(
            String.join(
                " ",
                name + ":",
                advice.reason(),
                BillingModelAdvice.LOCK_WARNING,
                advice.statement()));
      } else if (advice.verdict() == BillingModelAdvice.Verdict.COULD_NOT_CHECK) {
        notes.add(name + ": could not check. " + advice.reason());
      } else if (otherModelLooksCheaper(dataset)) {
        notes.add(name + ": stay. " + advice.reason());
      }
    }
    return new Answer(report.headline(formats), json, table, notes);
  }

  /** Advice to stay is explained only where switching seems to save money. */
  private static boolean otherModelLooksCheaper(StorageReport.Dataset dataset) {
    BillingModel model = dataset.now().model();
    BigDecimal saving = model == null ? null : dataset.costs().savingFrom(model);
    return saving != null && saving.compareTo(BigDecimal.ONE) >= 0;
  }

  private static DataTable datasets(StorageReport report) {
    return new DataTable.Columns<StorageReport.Dataset>()
        .addAll(DATASET, StorageReport.Dataset::now)
        .addAll(COSTS, StorageReport.Dataset::costs)
        .add(
            "advice",
            "Advice",
            Display.TEXT,
            dataset -> dataset.advice().verdict().name().toLowerCase(Locale.ROOT))
        .add("reason", dataset -> dataset.advice().reason())
        .add("fix", dataset -> dataset.advice().statement())
        .add("unpriced_tables", dataset -> dataset.now().copies())
        .addAll(BYTES, dataset -> dataset.now().bytes())
        .from(report.datasets());
  }

  private static DataTable tables(Iterable<StorageReport.Table> tables) {
    return new DataTable.Columns<StorageReport.Table>()
        .addAll(DATASET, StorageReport.Table::dataset)
        .add("table", "Table", Display.TEXT, StorageReport.Table::name)
        .add("table_type", StorageReport.Table::type)
        .add("deleted", StorageReport.Table::deleted)
        .addAll(COSTS, StorageReport.Table::costs)
        .addAll(BYTES, StorageReport.Table::bytes)
        .from(tables);
  }
}
