package dev.querytab.ingest.collect;

import com.google.common.collect.Comparators;
import com.google.common.collect.Range;
import dev.querytab.config.BillingExport;
import dev.querytab.ingest.rows.BillingRows;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobChargeRows;
import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads BigQuery's part of the Cloud Billing export. */
record InvoiceCollection(
    Store store, ViewReader reader, CollectionSource source, BillingExport export, Instant now) {
  /** Google goes on adding to a month's invoice for some days after it. */
  private static final int DAYS_TO_CLOSE = 10;

  /** How far before their first day the two queries look among the export's partitions. */
  private static final Duration WRITTEN_EARLY = Duration.ofDays(4);

  private static final int MAX_HIDDEN_JOBS = 20_000;

  /** Reads whole invoice months, from the first that may have changed since the last success. */
  void run(int backfillDays, @Nullable Instant lastSuccess) {
    LocalDate first = day(now).minusDays(backfillDays);
    Optional<LocalDate> newest = store.read(InvoiceWriter::newestDay);
    // A new export is filled oldest first over several days, so its newest day may lag far behind.
    if (lastSuccess != null && newest.isPresent()) {
      first =
          Comparators.min(day(lastSuccess), Comparators.max(newest.get(), first))
              .minusDays(DAYS_TO_CLOSE);
    }
    Instant from = first.withDayOfMonth(1).atStartOfDay(ZoneOffset.UTC).toInstant();
    List<InvoiceLine> lines = new ArrayList<>();
    BillingRows parser = new BillingRows((line, details) -> lines.add(line));
    ViewQuery query = query(SourceView.BILLING_EXPORT.file(), source, export);
    UnreadableRows unreadable =
        new UnreadableRows(query.during("read", Range.closedOpen(from, now)));
    rows(query, from).forEach(row -> unreadable.offer(row, parser));
    unreadable.save(store, now);
    InvoiceWriter.write(store, lines, List.of());
    if (export.detailed()) {
      hiddenJobs(from);
    }
  }

  /** Reads what was charged for the jobs whose bytes the JOBS view hides. */
  private void hiddenJobs(Instant since) {
    List<InvoiceWriter.HiddenJob> hidden =
        store.read(handle -> InvoiceWriter.hiddenJobs(handle, since, MAX_HIDDEN_JOBS));
    if (hidden.isEmpty()) {
      return;
    }
    List<String> ids = hidden.stream().map(InvoiceWriter.HiddenJob::id).toList();
    Instant oldest = hidden.get(hidden.size() - 1).day().atStartOfDay(ZoneOffset.UTC).toInstant();
    JobChargeRows charges = new JobChargeRows(ids);
    ViewQuery query = query("job-charges", source, export).with("job_ids", ids);
    // A job whose charge is unreadable stays counted as unpriced, so this count is not kept.
    UnreadableRows skipped = new UnreadableRows(query);
    rows(query, oldest).forEach(row -> skipped.offer(row, charges));
    InvoiceWriter.write(store, List.of(), charges.charges());
  }

  /**
   * A day's charges may be in any later partition, so the parts are of use only together. Dry runs
   * show first that all of them fit the cap, so that none is billed in vain.
   */
  private List<ExportRow> rows(ViewQuery query, Instant from) {
    Function<Range<Instant>, ViewQuery> part =
        days -> query.with("read_from", from).during("written", days);
    List<Range<Instant>> parts = new ArrayList<>();
    CappedRead.inHalves(
        Range.closedOpen(
            from.minus(WRITTEN_EARLY), now.truncatedTo(ChronoUnit.DAYS).plus(1, ChronoUnit.DAYS)),
        ChronoUnit.DAYS,
        days -> {
          reader.client().requireUnderCap(reader.estimate(part.apply(days)));
          parts.add(days);
        });
    List<ExportRow> rows = new ArrayList<>();
    for (Range<Instant> planned : parts) {
      CappedRead.inHalves(
          planned, ChronoUnit.DAYS, days -> rows.addAll(reader.readAll(part.apply(days))));
    }
    return rows;
  }

  static ViewQuery query(String file, CollectionSource source, BillingExport export) {
    String sql =
        ViewQuery.load(file).replace("`PROJECT.DATASET.BILLING_EXPORT`", "`" + export.name() + "`");
    return new ViewQuery(source, export.name(), SourceView.BILLING_EXPORT, sql);
  }

  private static LocalDate day(Instant time) {
    return LocalDate.ofInstant(time, Period.INVOICE_ZONE);
  }
}
