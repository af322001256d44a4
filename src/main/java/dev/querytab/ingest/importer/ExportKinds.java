package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.AuditEntries;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.RestJobs;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.JobEnricher;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells from an export's columns what it holds, and hands it to the import for that. */
record ExportKinds(Store store, JobEnricher intake) {
  ImportReport store(FileRows file, ImportOptions options) {
    UnsupportedTables.byHeader(file.header())
        .ifPresent(
            meaning -> {
              throw file.refused(meaning);
            });
    ExportRow first = file.sample().get(0);
    if (first.isTableOfColumns()) {
      throw file.refused(UnsupportedTables.PANDAS_JSON);
    }
    Set<ExportColumn> columns = file.sampledColumns();
    Function<CapacityImport, ImportReport> capacity = capacityPart(columns);
    if (capacity != null) {
      return capacity.apply(new CapacityImport(file, options, store));
    }
    Function<BillingImport, ImportReport> billing = billingPart(columns);
    if (billing != null) {
      return billing.apply(new BillingImport(file, options, store));
    }
    Function<CatalogImport, ImportReport> catalog = catalogPart(columns);
    if (catalog != null) {
      return catalog.apply(new CatalogImport(file, options, store));
    }
    if (first.has(ExportColumn.JOB_ID)
        || RestJobs.isResourceOrList(first)
        || AuditEntries.isLog(columns)) {
      return new JobImport(file, options).run(store, intake);
    }
    if (first.has(ExportColumn.TABLE_SCHEMA)
        && (first.has(ExportColumn.TABLE_NAME) || first.has(ExportColumn.OPTION_NAME))
        && !first.has(ExportColumn.TOTAL_BYTES_BILLED)) {
      return new StorageImport(file, options).run(store);
    }
    throw file.unreadable(UnsupportedTables.unknown(file.header()));
  }

  /** Asked before all else, because a row of JOBS_TIMELINE has a job_id and is not a job. */
  private static @Nullable Function<CapacityImport, ImportReport> capacityPart(
      Set<ExportColumn> columns) {
    if (columns.contains(ExportColumn.CAPACITY_COMMITMENT_ID)
        || columns.containsAll(List.of(ExportColumn.SLOT_COUNT, ExportColumn.EXPORTED_ROWS))) {
      return CapacityImport::commitments;
    }
    if (columns.contains(ExportColumn.PERIOD_SLOT_MS)
        || columns.contains(ExportColumn.SLOT_MS_BY_SECOND)
        || columns.containsAll(List.of(ExportColumn.PERIOD_START, ExportColumn.JOB_ID))) {
      return CapacityImport::slots;
    }
    return columns.containsAll(List.of(ExportColumn.PERIOD_START, ExportColumn.RESERVATION_ID))
            || columns.contains(ExportColumn.PERIOD_AUTOSCALE_SLOT_SECONDS)
        ? CapacityImport::reservations
        : null;
  }

  private static @Nullable Function<BillingImport, ImportReport> billingPart(
      Set<ExportColumn> columns) {
    if (columns.contains(ExportColumn.JOB_ID)) {
      return null;
    }
    if (columns.contains(ExportColumn.SKU) || columns.contains(ExportColumn.SKU_DESCRIPTION)) {
      return BillingImport::invoice;
    }
    return columns.contains(ExportColumn.BILLABLE_ACTIVE_LOGICAL_USAGE)
            || columns.contains(ExportColumn.BILLABLE_ACTIVE_PHYSICAL_USAGE)
        ? BillingImport::storageUsage
        : null;
  }

  /** Null for jobs and table sizes, even if another view's columns have been joined to them. */
  private static @Nullable Function<CatalogImport, ImportReport> catalogPart(
      Set<ExportColumn> columns) {
    Predicate<List<ExportColumn>> hasAny = wanted -> !Collections.disjoint(columns, wanted);
    if (columns.contains(ExportColumn.JOB_ID)) {
      return columns.contains(ExportColumn.JOB_STAGES)
              && !hasAny.test(
                  List.of(
                      ExportColumn.CREATION_TIME,
                      ExportColumn.START_TIME,
                      ExportColumn.END_TIME,
                      ExportColumn.TOTAL_BYTES_BILLED))
          ? CatalogImport::plans
          : null;
    }
    if (columns.contains(ExportColumn.TOTAL_INPUT_BYTES)) {
      return CatalogImport::streaming;
    }
    if (!columns.contains(ExportColumn.TABLE_NAME)
        || hasAny.test(
            List.of(
                ExportColumn.ACTIVE_LOGICAL_BYTES,
                ExportColumn.LONG_TERM_LOGICAL_BYTES,
                ExportColumn.ACTIVE_PHYSICAL_BYTES,
                ExportColumn.LONG_TERM_PHYSICAL_BYTES))) {
      return null;
    }
    if (hasAny.test(List.of(ExportColumn.COLUMN_NAME, ExportColumn.COLUMN_NAMES))) {
      return CatalogImport::layouts;
    }
    if (hasAny.test(List.of(ExportColumn.PARTITION_ID, ExportColumn.STORAGE_TIER))) {
      return CatalogImport::partitions;
    }
    return columns.contains(ExportColumn.OPTION_NAME)
            || columns.containsAll(
                List.of(ExportColumn.REQUIRE_PARTITION_FILTER, ExportColumn.EXPORTED_AT))
        ? CatalogImport::tableOptions
        : null;
  }
}
