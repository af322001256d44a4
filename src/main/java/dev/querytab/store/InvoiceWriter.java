package dev.querytab.store;

import dev.querytab.ledger.InvoiceLine;
import dev.querytab.ledger.Job;
import dev.querytab.ledger.JobCharge;
import dev.querytab.ledger.Period;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Stores what the Cloud Billing export says of BigQuery. */
public final class InvoiceWriter {
  /**
   * A stored on-demand job that reported no bytes billed.
   *
   * @param day the Pacific day on which it ended
   */
  public record HiddenJob(String project, String location, String id, LocalDate day) {}

  private static final int PLACES = 9;
  private static final String FREE_TIER = "FREE_TIER";
  private static final String DISCOUNT = "DISCOUNT";

  private InvoiceWriter() {}

  /**
   * All of it is stored, or none. Either list may be empty.
   *
   * @param lines every line of their days, so give the files of one export together. They replace
   *     the stored lines of the same account, invoice month and day, unless those were exported
   *     later. They need not be summed fully. Those of other services than BigQuery's are dropped.
   * @param charges these replace the stored charges of the same job and day. A job with hidden
   *     bytes takes them from here, now or when it arrives.
   */
  public static void write(Store store, List<InvoiceLine> lines, List<JobCharge> charges) {
    try (Handle handle = store.connection()) {
      Sql.runScript(handle, "invoice/stage");
      stageLines(handle, lines);
      stageCharges(handle, charges);
      store.write(
          handle,
          transaction -> {
            Sql.runScript(transaction, "invoice/merge");
            priceHiddenJobs(transaction);
            return transaction.createQuery(Sql.file("jobs/changed-days")).mapTo(Long.class).list();
          });
    } catch (SQLException e) {
      throw new StoreException("Cannot stage the billing export: " + e.getMessage(), e);
    }
  }

  /**
   * The newest usage day stored. Google adds to a day for some time, so collect from well before
   * it.
   */
  public static Optional<LocalDate> newestDay(Handle handle) {
    return handle
        .createQuery(Sql.file("invoice/newest-day"))
        .mapTo(String.class)
        .findOne()
        .map(LocalDate::parse);
  }

  /**
   * The jobs that ended at or after this time and that a {@link JobCharge} could price, newest
   * first.
   */
  public static List<HiddenJob> hiddenJobs(Handle handle, Instant since, int limit) {
    Sql.runScript(handle, "invoice/on-demand-jobs");
    return handle
        .createQuery(Sql.file("invoice/hidden-jobs"))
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
  static void priceHiddenJobs(Handle transaction) {
    if (transaction.createQuery(Sql.file("invoice/names-staged-jobs")).mapTo(boolean.class).one()) {
      Sql.runScript(transaction, "invoice/on-demand-jobs");
      Sql.runScript(transaction, "invoice/price-hidden-jobs");
    }
  }

  private static void stageLines(Handle handle, List<InvoiceLine> lines) throws SQLException {
    try (DuckDBAppender rows = Sql.appender(handle, "staged_lines")) {
      for (InvoiceLine line : lines) {
        if (!InvoiceLine.isBigQuery(line.service())) {
          continue;
        }
        rows.beginRow()
            .append(line.account())
            .append(line.invoiceMonth().toString())
            .append(line.day());
        rows.append(line.service())
            .append(line.sku())
            .append(line.project())
            .append(line.location());
        rows.append(line.costType().toLowerCase(Locale.ROOT))
            .append(line.currency().toUpperCase(Locale.ROOT));
        rows.append(scaled(line.cost())).append(scaled(line.costAtList()));
        rows.append(credits(line, FREE_TIER::equals)).append(credits(line, DISCOUNT::equals));
        rows.append(credits(line, type -> !type.equals(FREE_TIER) && !type.equals(DISCOUNT)));
        rows.append(scaled(line.perUsd()));
        rows.append(
                line.usageAmount() == null
                    ? null
                    : Double.valueOf(line.usageAmount().doubleValue()))
            .append(line.usageUnit());
        rows.append(
                line.exportedAt() == null
                    ? null
                    : LocalDateTime.ofInstant(line.exportedAt(), ZoneOffset.UTC))
            .endRow();
      }
      rows.flush();
    }
  }

  private static void stageCharges(Handle handle, List<JobCharge> charges) throws SQLException {
    try (DuckDBAppender rows = Sql.appender(handle, "staged_jobs")) {
      for (JobCharge charge : charges) {
        rows.beginRow().append(charge.project()).append(charge.location()).append(charge.jobId());
        rows.append(Job.idHash(charge.jobId()))
            .append(charge.day())
            .append(charge.bytes())
            .endRow();
      }
      rows.flush();
    }
  }

  private static BigDecimal credits(InvoiceLine line, Predicate<String> ofType) {
    return line.credits().entrySet().stream()
        .filter(credit -> ofType.test(credit.getKey().toUpperCase(Locale.ROOT)))
        .map(Map.Entry::getValue)
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .setScale(PLACES, RoundingMode.HALF_EVEN);
  }

  private static @Nullable BigDecimal scaled(@Nullable BigDecimal amount) {
    return amount == null ? null : amount.setScale(PLACES, RoundingMode.HALF_EVEN);
  }
}
