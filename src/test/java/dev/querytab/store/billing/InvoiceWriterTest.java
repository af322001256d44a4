package dev.querytab.store.billing;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.InvoiceLine;
import dev.querytab.model.facts.JobCharge;
import dev.querytab.model.facts.StorageUsage;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import dev.querytab.store.sizes.StorageUsageWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InvoiceWriterTest {
  private static final LocalDate DAY = LocalDate.parse("2026-07-10");
  private static final Instant NOON = Instant.parse("2026-07-11T12:00:00Z");

  private final Store store = Store.inMemory();
  private final Settings settings =
      Settings.parse(Path.of("unused"), "config", "zone: UTC", Map.of());
  private final CostData costData =
      CostData.of(store, new SettingsHolder(settings), Clock.systemUTC());

  @AfterEach
  void close() {
    store.close();
  }

  private static InvoiceLine line(
      String account, String service, LocalDate day, String cost, Instant exportedAt) {
    return new InvoiceLine(
        account,
        YearMonth.from(day),
        day,
        null,
        service,
        "Analysis",
        null,
        "shop",
        "us",
        "regular",
        "USD",
        new BigDecimal(cost),
        null,
        Map.of(),
        null,
        null,
        null,
        exportedAt);
  }

  private BigDecimal invoiced(InvoiceLine... lines) {
    InvoiceWriter.write(store, List.of(lines), List.of());
    return store.read(
        handle ->
            handle
                .createQuery("SELECT sum(cost) FROM invoice_lines")
                .mapTo(BigDecimal.class)
                .one());
  }

  private void collect(Fixtures.Export... jobs) {
    try (JobBatch batch = new JobBatch(store, new JobEnricher(settings))) {
      batch.add(() -> Stream.of(jobs).map(job -> JobRows.read(ExportRow.of(job.node()))).toList());
      batch.commit(BatchContext.complete("us"), Clock.systemUTC());
    }
  }

  private void charge(JobCharge... charges) {
    InvoiceWriter.write(store, List.of(), List.of(charges));
  }

  private Totals total() {
    return costData.read(
        session -> new Spend(session, Filter.all(new Period(DAY, DAY, ZoneOffset.UTC))).total());
  }

  private List<InvoiceWriter.HiddenJob> hidden() {
    return store.read(handle -> InvoiceWriter.hiddenJobs(handle, Instant.EPOCH, 10));
  }

  @Test
  void overlappingDaysAreReplacedButNotByAnEarlierExport() {
    assertThat(store.read(InvoiceWriter::newestDay)).isEmpty();
    assertThat(
            invoiced(
                line("A", "BigQuery", DAY.minusDays(1), "1", NOON),
                line("A", "BigQuery", DAY, "2", NOON),
                line("A", "Compute Engine", DAY, "500", NOON)))
        .isEqualByComparingTo("3");
    assertThat(invoiced(line("A", "BigQuery", DAY, "20", NOON.plusSeconds(60))))
        .isEqualByComparingTo("21");
    assertThat(invoiced(line("A", "BigQuery", DAY, "2", NOON))).isEqualByComparingTo("21");
    assertThat(invoiced(line("B", "BigQuery", DAY, "300", NOON))).isEqualByComparingTo("321");
    assertThat(invoiced(line(null, "BigQuery", DAY, "320", null))).isEqualByComparingTo("321");
    assertThat(store.read(InvoiceWriter::newestDay)).contains(DAY);
  }

  @Test
  void aHiddenJobTakesItsBytesFromTheExportAndKeepsThem() {
    collect(job("secret").billed(null), job("open"));
    assertThat(hidden()).containsExactly(new InvoiceWriter.HiddenJob("shop", "us", "secret", DAY));
    assertThat(total().unpricedJobs()).isEqualTo(1);

    // 2 TiB beside the 1 that "open" reported itself: 3 x 6.25.
    charge(
        new JobCharge("shop", "us", "secret", DAY, 2 * TIB),
        new JobCharge("shop", "us", "open", DAY, 9 * TIB));
    assertThat(total().cost()).isEqualByComparingTo("18.75");
    collect(job("secret").billed(null));
    assertThat(total().cost()).isEqualByComparingTo("18.75");
    assertThat(total().unpricedJobs()).isZero();
    assertThat(hidden()).isEmpty();

    charge(new JobCharge("shop", "us", "secret", DAY, 3 * TIB));
    assertThat(total().cost()).isEqualByComparingTo("25");
  }

  @Test
  void theExportMayComeFirst() {
    charge(new JobCharge("shop", null, "secret", DAY, 2 * TIB));
    collect(job("secret").billed(null));
    assertThat(total().cost()).isEqualByComparingTo("12.5");
  }

  @Test
  void aDoubtfulMatchPricesNothing() {
    collect(
        job("a").billed(null),
        job("b").billed(null),
        job("c").billed(null),
        job("twin").billed(null),
        job("twin").billed(null).with("location", "EU"));
    charge(
        new JobCharge("other", "us", "a", DAY, TIB),
        new JobCharge("shop", "eu", "b", DAY, TIB),
        new JobCharge("shop", "us", "c", DAY.minusDays(9), TIB),
        new JobCharge("shop", null, "twin", DAY, TIB));
    assertThat(total().unpricedJobs()).isEqualTo(5);
  }

  @Test
  void onlyAPlainIdOrAJobsPathNamesAJob() {
    String path = "//bigquery.googleapis.com/projects/123/jobs/job_1";
    assertThat(JobCharge.jobId("job_1", path)).contains("job_1");
    assertThat(JobCharge.jobId(null, path)).contains("job_1");
    assertThat(JobCharge.jobId("job_2", path)).isEmpty();
    assertThat(JobCharge.jobId("sales", "//bigquery.googleapis.com/projects/123/datasets/sales"))
        .isEmpty();
  }

  @Test
  void storageUsageIsSummedByDatasetAndReplacedByALaterRead() {
    StorageUsage table = new StorageUsage(DAY, "shop", "us", "sales", 5, 0, 0, 0);
    StorageUsageWriter.write(store, NOON, List.of(table));
    StorageUsageWriter.write(store, NOON.plusSeconds(60), List.of(table, table, table));
    StorageUsageWriter.write(store, NOON, List.of(table));
    List<Long> stored =
        store.read(
            handle ->
                handle
                    .createQuery("SELECT active_logical FROM storage_usage")
                    .mapTo(Long.class)
                    .list());
    assertThat(stored).containsExactly(15L);
    Optional<LocalDate> newest =
        store.read(
            handle ->
                handle
                    .select(
                        "SELECT max(day) FROM storage_usage WHERE project = 'shop' AND location = 'us'")
                    .mapTo(LocalDate.class)
                    .findOne());
    assertThat(newest).contains(DAY);
  }
}
