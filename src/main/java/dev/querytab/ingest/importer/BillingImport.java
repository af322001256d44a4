package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ingest.rows.BillingRows;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.JobChargeRows;
import dev.querytab.ingest.rows.StorageUsageRows;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.model.facts.StorageUsage;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceBatch;
import dev.querytab.store.billing.InvoiceWriter;
import dev.querytab.store.sizes.StorageUsageWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Imports the Cloud Billing export, or billable storage by day. */
final class BillingImport extends ExportImport {
  private static final int MAX_HIDDEN_JOBS = 500_000;

  BillingImport(FileRows file, ImportOptions options, Store store) {
    super(file, options, store);
  }

  ImportReport invoice() {
    try (InvoiceBatch batch = new InvoiceBatch(store)) {
      return invoice(batch);
    }
  }

  private ImportReport invoice(InvoiceBatch batch) {
    BillingRows rows = new BillingRows(batch::add);
    List<InvoiceWriter.HiddenJob> hidden =
        store.read(handle -> InvoiceWriter.hiddenJobs(handle, Instant.EPOCH, MAX_HIDDEN_JOBS));
    JobChargeRows jobs =
        new JobChargeRows(hidden.stream().map(InvoiceWriter.HiddenJob::id).toList());
    file.readAll(rows.andThen(jobs));
    if (batch.size() == 0) {
      throw file.refused("has no row whose service.description begins with BigQuery");
    }
    if (!file.has(ExportColumn.CREDITS) && !file.has(ExportColumn.ALL_CREDITS)) {
      throw file.refused(
          "column credits is missing, so what was paid is unknown. Export it whole, with TO_JSON_STRING for CSV, or use queries/bigquery/billing-export.sql");
    }
    Optional<LocalDate> repeated = batch.repeatedDay();
    if (repeated.isPresent()) {
      throw file.refused(
          "has each of some rows for %s more than once, as when exports that overlap are joined. The rows have no id, so they would count twice. Import the exports as separate files, or use queries/bigquery/billing-export.sql"
              .formatted(repeated.get()));
    }
    if (rows.ofOtherServices() > 0) {
      String others = Formats.count(rows.ofOtherServices(), "row");
      notes.add("Left out: " + others + " of other services than BigQuery's.");
    }
    if (!file.has(ExportColumn.ALL_CREDITS)) {
      notes.add("Taken to hold all BigQuery's rows for the projects and time that it shows.");
    }
    long charged = jobs.charges().stream().map(JobCharge::jobId).distinct().count();
    if (charged > 0) {
      notes.add(
          "It gives the bytes of " + Formats.count(charged, "job") + " whose own row hid them.");
    }
    List<LocalDate> kept = batch.commit(jobs.charges());
    if (!kept.isEmpty()) {
      notes.add(
          "What is stored for "
              + Formats.some(kept.stream().map(Formats::day).toList())
              + " is fuller or was exported later, and stays as it is.");
    }
    return report("invoice lines", batch.size());
  }

  ImportReport storageUsage() {
    StorageUsageRows rows = new StorageUsageRows(options.project(), defaultLocation());
    Instant exportedAt = file.readAll(rows).exportedAt();
    if (locationIsAssumed()) {
      notes.add(ASSUMED_US);
    }
    if (exportedAt == null) {
      notes.add("Taken to hold every table of its projects, for the days that it shows.");
    }
    List<StorageUsage> days = rows.days();
    StorageUsageWriter.write(store, requireNonNullElse(exportedAt, options.savedAt()), days);
    return report("daily storage totals", days.size());
  }
}
