package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.answers.Table.Display;
import dev.querytab.ledger.BillingModel;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.StoredBytes;
import dev.querytab.storage.Advice;
import dev.querytab.storage.DatasetDay;
import dev.querytab.storage.ModelCosts;
import dev.querytab.storage.StorageAnalysis;
import dev.querytab.storage.StorageHistory;
import dev.querytab.storage.StorageReport;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The answer of "storage". */
public final class StorageAnswer {
  /** What a row stands for. */
  public enum By {
    DATASET,
    TABLE
  }

  private static final Table.Of<ModelCosts> COSTS =
      new Table.Of<ModelCosts>()
          .add("logical_cost", "Logical", Display.MONEY, ModelCosts::logical)
          .add("physical_cost", "Physical", Display.MONEY, ModelCosts::physical)
          .add("saving", "Difference", Display.MONEY, ModelCosts::saving);

  private static final Table.Of<StoredBytes> BYTES =
      new Table.Of<StoredBytes>()
          .add("active_logical_bytes", null, Display.BYTES, StoredBytes::activeLogical)
          .add("long_term_logical_bytes", null, Display.BYTES, StoredBytes::longTermLogical)
          .add("active_physical_bytes", null, Display.BYTES, StoredBytes::activePhysical)
          .add("long_term_physical_bytes", null, Display.BYTES, StoredBytes::longTermPhysical)
          .add("time_travel_bytes", null, Display.BYTES, StoredBytes::timeTravel)
          .add("fail_safe_bytes", null, Display.BYTES, StoredBytes::failSafe)
          .add("compression", null, Display.RATIO, StoredBytes::compression);

  private static final Table.Of<DatasetDay> DATASET =
      new Table.Of<DatasetDay>()
          .add("project", "Project", Display.TEXT, DatasetDay::project)
          .add("dataset", "Dataset", Display.TEXT, DatasetDay::dataset)
          .add("location", null, Display.TEXT, DatasetDay::location)
          .add("snapshot_day", null, Display.TEXT, DatasetDay::day)
          .add("billing_model", "Model", Display.TEXT, DatasetDay::model);

  private StorageAnswer() {}

  public static Answer of(Reading reading, Filter filter, By by) {
    if (!StorageHistory.appliesTo(filter)) {
      throw new InputException("Storage can be filtered only by project, location or dataset");
    }
    StorageAnalysis analysis = new StorageAnalysis(reading);
    StorageReport report = analysis.report(filter);
    Table table =
        by == By.DATASET
            ? datasets(report)
            : tables(analysis.tables(report.datasets(), Integer.MAX_VALUE));

    ObjectNode json = Json.object().put("currency", reading.pricing().terms().currency());
    json.set("cost", Json.value(report.cost()));
    json.set("recommended_saving", Json.value(report.saving()));
    json.set("rows", table.json());

    Formats formats = reading.settings().formats();
    List<String> notes = new ArrayList<>(report.notes());
    if (report.datasets().isEmpty()) {
      notes.add(
          "There are no table sizes here. Collect them, or import the result of queries/bigquery/export-storage.sql.");
    }
    for (StorageReport.Dataset dataset : report.datasets()) {
      Advice advice = dataset.advice();
      if (advice.statement() != null) {
        notes.add(
            dataset.now().name()
                + ": "
                + advice.reason()
                + " "
                + Advice.LOCK_WARNING
                + " "
                + advice.statement());
      } else if (advice.verdict() == Advice.Verdict.COULD_NOT_CHECK) {
        notes.add(dataset.now().name() + ": could not check. " + advice.reason());
      } else if (isTempting(dataset)) {
        notes.add(dataset.now().name() + ": stay. " + advice.reason());
      }
    }
    return new Answer(report.headline(formats), json, table, notes);
  }

  /** Whether a reader would wonder why it is not to switch. */
  private static boolean isTempting(StorageReport.Dataset dataset) {
    BillingModel model = dataset.now().model();
    BigDecimal saving = model == null ? null : dataset.costs().savingFrom(model);
    return saving != null && saving.compareTo(BigDecimal.ONE) >= 0;
  }

  private static Table datasets(StorageReport report) {
    return new Table.Of<StorageReport.Dataset>()
        .addAll(DATASET, StorageReport.Dataset::now)
        .addAll(COSTS, StorageReport.Dataset::costs)
        .add(
            "advice",
            "Advice",
            Display.TEXT,
            dataset -> dataset.advice().verdict().name().toLowerCase(Locale.ROOT))
        .add("reason", null, Display.TEXT, dataset -> dataset.advice().reason())
        .add("fix", null, Display.TEXT, dataset -> dataset.advice().statement())
        .add("unpriced_tables", null, Display.COUNT, dataset -> dataset.now().copies())
        .addAll(BYTES, dataset -> dataset.now().bytes())
        .from(report.datasets());
  }

  private static Table tables(List<StorageReport.Table> tables) {
    return new Table.Of<StorageReport.Table>()
        .addAll(DATASET, StorageReport.Table::dataset)
        .add("table", "Table", Display.TEXT, StorageReport.Table::name)
        .add("table_type", null, Display.TEXT, StorageReport.Table::type)
        .add("deleted", null, Display.TEXT, StorageReport.Table::deleted)
        .addAll(COSTS, StorageReport.Table::costs)
        .addAll(BYTES, StorageReport.Table::bytes)
        .from(tables);
  }
}
