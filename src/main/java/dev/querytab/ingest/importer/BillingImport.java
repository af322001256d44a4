package dev.querytab.ingest.importer;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ingest.rows.BillingRows;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.JobChargeRows;
import dev.querytab.ingest.rows.StorageUsageRows;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.StorageUsage;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceBatch;
import dev.querytab.store.billing.InvoiceWriter;
import dev.querytab.store.sizes.StorageUsageWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** One file of the Cloud Billing export, or of billable storage by day. */
final class BillingImport {
  private static final int MAX_HIDDEN_JOBS = 500_000;

  private final FileRows file;
  private final ImportOptions options;
  private final Store store;
  private final List<String> notes = new ArrayList<>();

  BillingImport(FileRows file, ImportOptions options, Store store) {
    this.file = file;
    this.options = options;
    this.store = store;
  }

  ImportReport invoice() {
    try (InvoiceBatch batch = new InvoiceBatch(store)) {
      return invoice(batch);
    }
  }

  private ImportReport invoice(InvoiceBatch batch) {
    BillingRows rows = new BillingRows(batch::add);
    JobChargeRows jobs =
        new JobChargeRows(
            store
                .read(handle -> InvoiceWriter.hiddenJobs(handle, Instant.EPOCH, MAX_HIDDEN_JOBS))
                .stream()
                .map(InvoiceWriter.HiddenJob::id)
                .toList());
    file.readAll(rows.andThen(jobs));
    if (batch.size() == 0) {
      throw file.refused("has no row whose service.description begins with BigQuery");
    }
    if (!file.has(ExportColumn.CREDITS) && !file.has(ExportColumn.ALL_CREDITS)) {
      throw file.refused(
          "column credits is missing, so what was paid is unknown. Export it whole, with TO_JSON_STRING for CSV, or use queries/bigquery/billing-export.sql");
    }
    batch
        .repeatedDay()
        .ifPresent(
            day -> {
              throw file.refused(
                  "has each of some rows for "
                      + day
                      + " more than once, as when exports that overlap are joined. The rows have no id, so they would count twice. Import the exports as separate files, or use queries/bigquery/billing-export.sql");
            });
    if (rows.ofOtherServices() > 0) {
      notes.add(
          "Left out: "
              + Formats.count(rows.ofOtherServices(), "row")
              + " of other services than BigQuery's.");
    }
    if (!file.has(ExportColumn.ALL_CREDITS)) {
      notes.add("Taken to hold all BigQuery's rows for the projects and time that it shows.");
    }
    if (!jobs.charges().isEmpty()) {
      notes.add(
          "It gives the bytes of "
              + Formats.count(
                  jobs.charges().stream().map(JobCharge::jobId).distinct().count(), "job")
              + " whose own row hid them.");
    }
    List<LocalDate> kept = batch.commit(jobs.charges());
    if (!kept.isEmpty()) {
      notes.add(
          "What is stored for "
              + Formats.some(kept.stream().map(Formats::day).toList())
              + " is fuller or was exported later, and stays as it is.");
    }
    return new ImportReport(file.name(), "invoice lines", batch.size(), null, notes);
  }

  ImportReport storageUsage() {
    StorageUsageRows rows =
        new StorageUsageRows(
            options.project(), requireNonNullElse(options.location(), Location.DEFAULT));
    Instant exportedAt = file.readAll(rows).exportedAt();
    if (options.location() == null && !file.has(ExportColumn.LOCATION)) {
      notes.add(FileRows.ASSUMED_US);
    }
    if (exportedAt == null) {
      notes.add("Taken to hold every table of its projects, for the days that it shows.");
    }
    List<StorageUsage> days = rows.days();
    StorageUsageWriter.write(store, requireNonNullElse(exportedAt, options.savedAt()), days);
    return new ImportReport(file.name(), "daily storage totals", days.size(), null, notes);
  }
}
