package dev.querytab.store.billing;

import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Stores what the Cloud Billing export says of BigQuery. */
public final class InvoiceWriter {
  /**
   * A stored on-demand job that reported no bytes billed.
   *
   * @param day the Pacific day on which it ended
   */
  public record HiddenJob(String project, String location, String id, LocalDate day) {}

  private InvoiceWriter() {}

  /** As one {@link InvoiceBatch}. Either list may be empty. */
  public static void write(Store store, List<InvoiceLine> lines, List<JobCharge> charges) {
    try (InvoiceBatch batch = new InvoiceBatch(store)) {
      lines.forEach(line -> batch.add(line, 0));
      batch.commit(charges);
    }
  }

  /**
   * The newest usage day stored. Google adds to a day for some time, so collect from well before
   * it.
   */
  public static Optional<LocalDate> newestDay(Handle handle) {
    return handle
        .createQuery(Sql.file("billing/newest-day"))
        .mapTo(String.class)
        .findOne()
        .map(LocalDate::parse);
  }

  /**
   * The jobs that ended at or after this time and that a {@link JobCharge} could price, newest
   * first.
   */
  public static List<HiddenJob> hiddenJobs(Handle handle, Instant since, int limit) {
    Sql.runScript(handle, "billing/on-demand-jobs");
    return handle
        .createQuery(Sql.file("billing/hidden-jobs"))
        .bind("since", since)
        .bind("rows", limit)
        .map(
            (row, context) ->
                new HiddenJob(
                    row.getString("project"),
                    row.getString("location"),
                    row.getString("job_id"),
                    LocalDate.ofInstant(
                        Sql.instant(row.getLong("billed_us")), Period.INVOICE_ZONE)))
        .list();
  }

  /**
   * Among the jobs whose id_hash is in staged_jobs. Their times are added to the table "changed".
   */
  public static void priceHiddenJobs(Handle transaction) {
    if (transaction.createQuery(Sql.file("billing/names-staged-jobs")).mapTo(boolean.class).one()) {
      Sql.runScript(transaction, "billing/on-demand-jobs");
      Sql.runScript(transaction, "billing/price-hidden-jobs");
    }
  }
}
