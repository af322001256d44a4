package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.AuditEntries;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.RestJobs;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.JobEnricher;
import java.time.Clock;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Recognizes the view that an export holds by its columns, and runs the matching import. */
record ExportKinds(FileRows file, Set<ExportColumn> columns) {

  /** The order matters: a row of JOBS_TIMELINE, for one, has a job_id and is not a job. */
  ImportReport importInto(Store store, JobEnricher enricher, Clock clock, ImportOptions options) {
    Optional<String> unsupported = UnsupportedTables.byHeader(file.header());
    ExportRow first = file.sample().get(0);
    if (unsupported.isPresent() || first.isTableOfColumns()) {
      throw file.refused(unsupported.orElse(UnsupportedTables.PANDAS_JSON));
    }
    if (namesWorkloads()) {
      NamesImport names = new NamesImport(file, options, store);
      return any(ExportColumn.HISTORY_SLUG) ? names.lookerHistory() : names.scheduledQueries();
    }
    CapacityImport capacity = new CapacityImport(file, options, store);
    if (any(ExportColumn.CAPACITY_COMMITMENT_ID)
        || all(ExportColumn.SLOT_COUNT, ExportColumn.EXPORTED_ROWS)) {
      return capacity.commitments();
    }
    if (any(ExportColumn.PERIOD_SLOT_MS, ExportColumn.SLOT_MS_BY_SECOND)
        || all(ExportColumn.PERIOD_START, ExportColumn.JOB_ID)) {
      return capacity.slots();
    }
    if (any(ExportColumn.PERIOD_AUTOSCALE_SLOT_SECONDS)
        || all(ExportColumn.PERIOD_START, ExportColumn.RESERVATION_ID)) {
      return capacity.reservations();
    }
    CatalogImport catalog = new CatalogImport(file, options, store);
    if (any(ExportColumn.JOB_ID)) {
      if (any(ExportColumn.JOB_STAGES)
          && !any(
              ExportColumn.CREATION_TIME,
              ExportColumn.START_TIME,
              ExportColumn.END_TIME,
              ExportColumn.TOTAL_BYTES_BILLED)) {
        return catalog.plans();
      }
    } else if (any(ExportColumn.SKU, ExportColumn.SKU_DESCRIPTION)) {
      return new BillingImport(file, options, store).invoice();
    } else if (any(
        ExportColumn.BILLABLE_ACTIVE_LOGICAL_USAGE, ExportColumn.BILLABLE_ACTIVE_PHYSICAL_USAGE)) {
      return new BillingImport(file, options, store).storageUsage();
    } else if (any(ExportColumn.TOTAL_INPUT_BYTES)) {
      return catalog.streaming();
    } else if (any(ExportColumn.TABLE_NAME) && !hasTableSizes()) {
      if (any(ExportColumn.COLUMN_NAME, ExportColumn.COLUMN_NAMES)) {
        return catalog.layouts();
      }
      if (any(ExportColumn.PARTITION_ID, ExportColumn.STORAGE_TIER)) {
        return catalog.partitions();
      }
      if (any(ExportColumn.OPTION_NAME)
          || all(ExportColumn.REQUIRE_PARTITION_FILTER, ExportColumn.EXPORTED_AT)) {
        return catalog.tableOptions();
      }
    }
    if (first.has(ExportColumn.JOB_ID)
        || RestJobs.isResourceOrList(first)
        || AuditEntries.isLog(columns)) {
      return new JobImport(file, options, store).run(enricher, clock);
    }
    if (first.has(ExportColumn.TABLE_SCHEMA)
        && (first.has(ExportColumn.TABLE_NAME) || first.has(ExportColumn.OPTION_NAME))
        && !first.has(ExportColumn.TOTAL_BYTES_BILLED)) {
      return new StorageImport(file, options, store).run();
    }
    throw file.unreadable(UnsupportedTables.unknown(file.header()));
  }

  /** Whether it is Looker's history or a listing of scheduled queries. */
  boolean namesWorkloads() {
    return !any(ExportColumn.JOB_ID)
        && (any(ExportColumn.HISTORY_SLUG, ExportColumn.TRANSFER_CONFIGS)
            || all(ExportColumn.DISPLAY_NAME, ExportColumn.DATA_SOURCE_ID));
  }

  /** Such a file is TABLE_STORAGE, even if another view's columns have been joined to it. */
  private boolean hasTableSizes() {
    return any(
        ExportColumn.ACTIVE_LOGICAL_BYTES,
        ExportColumn.LONG_TERM_LOGICAL_BYTES,
        ExportColumn.ACTIVE_PHYSICAL_BYTES,
        ExportColumn.LONG_TERM_PHYSICAL_BYTES);
  }

  private boolean any(ExportColumn... wanted) {
    return Stream.of(wanted).anyMatch(columns::contains);
  }

  private boolean all(ExportColumn... wanted) {
    return Stream.of(wanted).allMatch(columns::contains);
  }
}
