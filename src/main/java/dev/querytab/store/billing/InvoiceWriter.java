package dev.querytab.store.billing;

import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.model.time.Period;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Stores BigQuery's lines of the Cloud Billing export, and prices hidden jobs from them. */
public final class InvoiceWriter {
  /** A stored on-demand job that reported no bytes billed, with the Pacific day of its end. */
  public record HiddenJob(String project, String location, String id, LocalDate day) {}

  private InvoiceWriter() {}

  /** Stores both lists as one {@link InvoiceBatch}. Either list may be empty. */
  public static void write(Store store, List<InvoiceLine> lines, List<JobCharge> charges) {
    try (InvoiceBatch batch = new InvoiceBatch(store)) {
      lines.forEach(line -> batch.add(line, 0));
      batch.commit(charges);
    }
  }

  /** The newest usage day stored. Google adds to a day later, so collect from well before it. */
  public static Optional<LocalDate> newestDay(Handle handle) {
    return handle.select("SELECT max(day) FROM invoice_lines").mapTo(LocalDate.class).findOne();
  }

  /** The jobs that ended since this time and that a {@link JobCharge} could price, newest first. */
  public static List<HiddenJob> hiddenJobs(Handle handle, Instant since, int limit) {
    Sql.runScript(handle, "billing/on-demand-jobs");
    return handle
        .createQuery(Sql.file("billing/hidden-jobs"))
        .bind("since", since)
        .bind("rows", limit)
        .bind("zone", Period.INVOICE_ZONE.getId())
        .mapTo(HiddenJob.class)
        .list();
  }

  /**
   * The last step of a batch of jobs or of invoice lines: gives the jobs named in its table
   * staged_jobs their hidden bytes, where the invoice has them. Returns the hours of those jobs,
   * and the hours that the batch had put in its table "changed".
   */
  public static ChangedHours priceHiddenJobs(Handle transaction) {
    if (Sql.exists(transaction, "FROM staged_jobs SEMI JOIN invoice_jobs USING (id_hash)")) {
      Sql.runScript(transaction, "billing/on-demand-jobs");
      Sql.runScript(transaction, "billing/price-hidden-jobs");
    }
    return ChangedHours.select(
        transaction, "SELECT DISTINCT epoch_us(billed_at) // 3600000000 FROM changed");
  }
}
