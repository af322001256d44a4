package dev.querytab.store.billing;

import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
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

/**
 * One export of the invoice, staged outside the heap and then stored whole or not at all. It
 * replaces what is stored for its accounts, projects, invoice months and time, unless that was
 * exported later.
 */
public final class InvoiceBatch implements AutoCloseable {
  private static final int PLACES = 9;
  private static final String FREE_TIER = "FREE_TIER";
  private static final String DISCOUNT = "DISCOUNT";

  private final Store store;
  private final Handle handle;
  private final DuckDBAppender rows;
  private int size;

  public InvoiceBatch(Store store) {
    this.store = store;
    this.handle = store.connection();
    Sql.runScript(handle, "billing/stage");
    try {
      this.rows = Sql.appender(handle, "staged_rows");
    } catch (SQLException e) {
      handle.close();
      throw failed(e);
    }
  }

  /**
   * A line of another service than BigQuery's is dropped.
   *
   * @param details a hash of whatever else its row held
   */
  public void add(InvoiceLine line, int details) {
    if (!InvoiceLine.isBigQuery(line.service())) {
      return;
    }
    BigDecimal used = line.usageAmount();
    try {
      rows.beginRow()
          .append(line.account())
          .append(line.invoiceMonth().toString())
          .append(line.day());
      rows.append(line.service()).append(line.sku()).append(line.project()).append(line.location());
      rows.append(line.costType().toLowerCase(Locale.ROOT))
          .append(line.currency().toUpperCase(Locale.ROOT));
      rows.append(scaled(line.cost())).append(scaled(line.costAtList()));
      rows.append(credits(line, FREE_TIER::equals)).append(credits(line, DISCOUNT::equals));
      rows.append(credits(line, type -> !type.equals(FREE_TIER) && !type.equals(DISCOUNT)));
      rows.append(scaled(line.perUsd()));
      rows.append(used == null ? null : Double.valueOf(used.doubleValue()))
          .append(line.usageUnit());
      rows.append(utc(line.exportedAt())).append(utc(line.hour())).append(line.feature());
      rows.append(details).endRow();
      size++;
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  public int size() {
    return size;
  }

  /** The first day in which the lines repeat each other, as where overlapping files were joined. */
  public Optional<LocalDate> repeatedDay() {
    flush();
    return days("billing/repeated-day").stream().findFirst();
  }

  /**
   * Returns the days that stay as they were stored.
   *
   * @param charges these replace the stored charges of the same job and day. A job with hidden
   *     bytes takes them from here, now or when it arrives.
   */
  public List<LocalDate> commit(List<JobCharge> charges) {
    flush();
    try {
      stageCharges(handle, charges);
    } catch (SQLException e) {
      throw failed(e);
    }
    store.write(
        handle,
        transaction -> {
          Sql.runScript(transaction, "billing/merge");
          InvoiceWriter.priceHiddenJobs(transaction);
          return transaction.createQuery(Sql.file("billing/changed-days")).mapTo(Long.class).list();
        });
    return days("billing/kept-days");
  }

  @Override
  public void close() {
    try (handle) {
      rows.close();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private void flush() {
    try {
      rows.flush();
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private List<LocalDate> days(String query) {
    return handle.createQuery(Sql.file(query)).mapTo(String.class).map(LocalDate::parse).list();
  }

  private static @Nullable LocalDateTime utc(@Nullable Instant time) {
    return time == null ? null : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
  }

  private static StoreException failed(SQLException e) {
    return new StoreException("Cannot stage the billing export: " + e.getMessage(), e);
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
