package dev.querytab.collect;

import com.google.cloud.bigquery.QueryParameterValue;
import dev.querytab.config.BillingExport;
import dev.querytab.ledger.Period;
import dev.querytab.rows.BillingRows;
import dev.querytab.rows.JobChargeRows;
import dev.querytab.rows.Row;
import dev.querytab.store.InvoiceWriter;
import dev.querytab.store.Store;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads BigQuery's part of the Cloud Billing export. */
record InvoiceCollection(
    Store store,
    Warehouse warehouse,
    Retries retries,
    Source source,
    BillingExport export,
    Instant now) {
  /** Google goes on adding to a month's invoice for some days after it. */
  private static final int DAYS_TO_CLOSE = 10;

  private static final int MAX_HIDDEN_JOBS = 20_000;

  /** Whole invoice months, from the first that may have changed since the last success. */
  void run(int backfillDays, @Nullable Instant lastSuccess) {
    LocalDate first = day(now).minusDays(backfillDays);
    Optional<LocalDate> newest = store.read(InvoiceWriter::newestDay);
    // A new export is filled oldest first over several days, so its newest day may lag far behind.
    if (lastSuccess != null && newest.isPresent()) {
      first =
          Collections.min(List.of(day(lastSuccess), Collections.max(List.of(newest.get(), first))))
              .minusDays(DAYS_TO_CLOSE);
    }
    Instant from = first.withDayOfMonth(1).atStartOfDay(ZoneOffset.UTC).toInstant();
    InvoiceWriter.write(
        store,
        read("billing-export", Map.of("read_from", Warehouse.timestamp(from)), BillingRows::new)
            .lines(),
        List.of());
    if (export.detailed()) {
      hiddenJobs(from);
    }
  }

  private void hiddenJobs(Instant since) {
    List<InvoiceWriter.HiddenJob> hidden =
        store.read(handle -> InvoiceWriter.hiddenJobs(handle, since, MAX_HIDDEN_JOBS));
    if (hidden.isEmpty()) {
      return;
    }
    List<String> ids = hidden.stream().map(InvoiceWriter.HiddenJob::id).toList();
    Instant oldest = hidden.get(hidden.size() - 1).day().atStartOfDay(ZoneOffset.UTC).toInstant();
    Map<String, QueryParameterValue> parameters =
        Map.of(
            "read_from", Warehouse.timestamp(oldest),
            "job_ids", QueryParameterValue.array(ids.toArray(String[]::new), String.class));
    InvoiceWriter.write(
        store, List.of(), read("job-charges", parameters, () -> new JobChargeRows(ids)).charges());
  }

  private <T extends Consumer<Row>> T read(
      String query, Map<String, QueryParameterValue> parameters, Supplier<T> readers) {
    return warehouse.readInto(readers, retries, source, sql(query, export), parameters);
  }

  static String sql(String query, BillingExport export) {
    return Source.text(query)
        .replace("`PROJECT.DATASET.BILLING_EXPORT`", "`" + export.name() + "`");
  }

  private static LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, Period.INVOICE_ZONE);
  }
}
