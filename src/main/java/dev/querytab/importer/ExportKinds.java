package dev.querytab.importer;

import dev.querytab.rows.AuditEntries;
import dev.querytab.rows.Column;
import dev.querytab.rows.RestJobs;
import dev.querytab.rows.Row;
import dev.querytab.store.Intake;
import dev.querytab.store.Store;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells from an export's columns what it holds, and hands it to the import for that. */
record ExportKinds(Store store, Intake intake) {
  ImportReport store(FileRows file, ImportOptions options) {
    ForeignTables.byHeader(file.header())
        .ifPresent(
            meaning -> {
              throw file.refused(meaning);
            });
    Row first = file.sample().get(0);
    if (first.isTableOfColumns()) {
      throw file.refused(ForeignTables.PANDAS_JSON);
    }
    Set<Column> columns = file.sampledColumns();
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
    if (first.has(Column.JOB_ID)
        || RestJobs.isResourceOrList(first)
        || AuditEntries.isLog(columns)) {
      return new JobImport(file, options).run(store, intake);
    }
    if (first.has(Column.TABLE_SCHEMA)
        && (first.has(Column.TABLE_NAME) || first.has(Column.OPTION_NAME))
        && !first.has(Column.TOTAL_BYTES_BILLED)) {
      return new StorageImport(file, options).run(store);
    }
    throw file.unreadable(ForeignTables.unknown(file.header()));
  }

  /** Asked before all else, because a row of JOBS_TIMELINE has a job_id and is not a job. */
  private static @Nullable Function<CapacityImport, ImportReport> capacityPart(
      Set<Column> columns) {
    if (columns.contains(Column.CAPACITY_COMMITMENT_ID)
        || columns.containsAll(List.of(Column.SLOT_COUNT, Column.EXPORTED_ROWS))) {
      return CapacityImport::commitments;
    }
    if (columns.contains(Column.PERIOD_SLOT_MS)
        || columns.contains(Column.SLOT_MS_BY_SECOND)
        || columns.containsAll(List.of(Column.PERIOD_START, Column.JOB_ID))) {
      return CapacityImport::slots;
    }
    return columns.containsAll(List.of(Column.PERIOD_START, Column.RESERVATION_ID))
            || columns.contains(Column.PERIOD_AUTOSCALE_SLOT_SECONDS)
        ? CapacityImport::reservations
        : null;
  }

  private static @Nullable Function<BillingImport, ImportReport> billingPart(Set<Column> columns) {
    if (columns.contains(Column.JOB_ID)) {
      return null;
    }
    if (columns.contains(Column.SKU) || columns.contains(Column.SKU_DESCRIPTION)) {
      return BillingImport::invoice;
    }
    return columns.contains(Column.BILLABLE_ACTIVE_LOGICAL_USAGE)
            || columns.contains(Column.BILLABLE_ACTIVE_PHYSICAL_USAGE)
        ? BillingImport::storageUsage
        : null;
  }

  /** Null for jobs and table sizes, even if another view's columns have been joined to them. */
  private static @Nullable Function<CatalogImport, ImportReport> catalogPart(Set<Column> columns) {
    Predicate<List<Column>> hasAny = wanted -> !Collections.disjoint(columns, wanted);
    if (columns.contains(Column.JOB_ID)) {
      return columns.contains(Column.JOB_STAGES)
              && !hasAny.test(
                  List.of(
                      Column.CREATION_TIME,
                      Column.START_TIME,
                      Column.END_TIME,
                      Column.TOTAL_BYTES_BILLED))
          ? CatalogImport::plans
          : null;
    }
    if (columns.contains(Column.TOTAL_INPUT_BYTES)) {
      return CatalogImport::streaming;
    }
    if (!columns.contains(Column.TABLE_NAME)
        || hasAny.test(
            List.of(
                Column.ACTIVE_LOGICAL_BYTES,
                Column.LONG_TERM_LOGICAL_BYTES,
                Column.ACTIVE_PHYSICAL_BYTES,
                Column.LONG_TERM_PHYSICAL_BYTES))) {
      return null;
    }
    if (hasAny.test(List.of(Column.COLUMN_NAME, Column.COLUMN_NAMES))) {
      return CatalogImport::layouts;
    }
    if (hasAny.test(List.of(Column.PARTITION_ID, Column.STORAGE_TIER))) {
      return CatalogImport::partitions;
    }
    return columns.contains(Column.OPTION_NAME)
            || columns.containsAll(List.of(Column.REQUIRE_PARTITION_FILTER, Column.EXPORTED_AT))
        ? CatalogImport::tableOptions
        : null;
  }
}
