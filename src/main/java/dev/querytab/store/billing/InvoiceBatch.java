package dev.querytab.store.billing;

import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One export of the invoice, staged outside the heap and then stored whole or not at all. It
 * replaces what is stored for its accounts, projects, invoice months and time, unless that was
 * exported later.
 */
public final class InvoiceBatch implements AutoCloseable {
  private static final String TASK = "stage the billing export";
  private static final int PLACES = 9;
  private static final String FREE_TIER = "FREE_TIER";
  private static final String DISCOUNT = "DISCOUNT";

  private final Store store;
  private final Handle handle;
  private final StagingTable rows;
  private int size;

  public InvoiceBatch(Store store) {
    this.store = store;
    this.handle = store.connection();
    try {
      Sql.runScript(handle, "billing/stage");
      this.rows = new StagingTable(handle, "staged_rows", TASK);
    } catch (StoreException e) {
      handle.close();
      throw e;
    }
  }

  /** Drops a line of any service but BigQuery. The details are a hash of the rest of its row. */
  public void add(InvoiceLine line, int details) {
    if (InvoiceLine.isBigQuery(line.service())) {
      rows.add(line, (row, value) -> append(row, value).append(details));
      size++;
    }
  }

  private static DuckDBAppender append(DuckDBAppender row, InvoiceLine line) throws SQLException {
    BigDecimal used = line.usageAmount();
    return row.append(line.account())
        .append(line.invoiceMonth().toString())
        .append(line.day())
        .append(line.service())
        .append(line.sku())
        .append(line.project())
        .append(line.location())
        .append(line.costType().toLowerCase(Locale.ROOT))
        .append(line.currency().toUpperCase(Locale.ROOT))
        .append(scaled(line.cost()))
        .append(scaled(line.costAtList()))
        .append(credits(line, FREE_TIER::equals))
        .append(credits(line, DISCOUNT::equals))
        .append(credits(line, type -> !type.equals(FREE_TIER) && !type.equals(DISCOUNT)))
        .append(scaled(line.perUsd()))
        .append(used == null ? null : Double.valueOf(used.doubleValue()))
        .append(line.usageUnit())
        .append(StagingTable.utc(line.exportedAt()))
        .append(StagingTable.utc(line.hour()))
        .append(line.feature());
  }

  public int size() {
    return size;
  }

  /**
   * The first day whose lines are all repeated, as where overlapping files were joined. No line can
   * be added after this.
   */
  public Optional<LocalDate> repeatedDay() {
    rows.close();
    return handle.select(Sql.file("billing/repeated-day")).mapTo(LocalDate.class).findOne();
  }

  /**
   * Stores the lines. Returns the days that were not replaced, because the store has more of them.
   *
   * @param charges these replace the stored charges of the same job and day. A job with hidden
   *     bytes takes them from here, now or when it arrives.
   */
  public List<LocalDate> commit(List<JobCharge> charges) {
    rows.close();
    StagingTable.fill(
        handle,
        "staged_jobs",
        TASK,
        charges,
        (row, charge) ->
            row.append(charge.project())
                .append(charge.location())
                .append(charge.jobId())
                .append(Job.idHash(charge.jobId()))
                .append(charge.day())
                .append(charge.bytes()));
    store.writeFacts(
        handle,
        transaction -> {
          Sql.runScript(transaction, "billing/merge");
          return InvoiceWriter.priceHiddenJobs(transaction);
        });
    return handle
        .select("SELECT DISTINCT day FROM kept_days ORDER BY day")
        .mapTo(LocalDate.class)
        .list();
  }

  @Override
  public void close() {
    try (handle) {
      rows.close();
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
