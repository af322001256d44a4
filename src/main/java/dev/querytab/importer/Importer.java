package dev.querytab.importer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import dev.querytab.ledger.InputException;
import dev.querytab.rows.Column;
import dev.querytab.rows.RestJobs;
import dev.querytab.rows.Row;
import dev.querytab.store.Intake;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells from a file's columns what it holds, and stores it. */
public final class Importer {
  private final Store store;
  private final Intake intake;

  public Importer(Store store, Intake intake) {
    this.store = store;
    this.intake = intake;
  }

  public ImportReport importFile(Path path, String name, ImportOptions options) {
    try (ExportFile file = new ExportFile(path, name)) {
      for (ExportFile.Chunk chunk = file.next(); chunk != null; chunk = file.next()) {
        List<Row> rows = new ArrayList<>();
        chunk.forEach(rows::add);
        if (!rows.isEmpty()) {
          Row first = rows.get(0);
          if (first.has(Column.JOB_REFERENCE) && first.has(Column.TOTAL_ROWS)) {
            throw new InputException(
                name
                    + ": is the API's raw reply to a query. Save the query's result instead, with the console or bq query --format=json");
          }
          // JSON may leave NULL keys out, so one row does not show every column.
          Set<Column> columns = EnumSet.noneOf(Column.class);
          rows.forEach(row -> columns.addAll(row.columns()));
          Function<CapacityImport, ImportReport> capacity = capacityPart(columns);
          if (capacity != null) {
            return capacity.apply(
                new CapacityImport(new FileRows(name, chunk, file), options, store));
          }
          // Stored invoice lines are replaced by the day, and its rows span many.
          if (columns.containsAll(List.of(Column.SKU_DESCRIPTION, Column.USAGE_END_DATE))
              && !columns.contains(Column.USAGE_START_TIME)) {
            throw new InputException(
                name
                    + ": is the console's cost table, which has no figures by day. Import the Cloud Billing export instead; queries/bigquery/billing-export.sql reads it");
          }
          Function<BillingImport, ImportReport> billing = billingPart(columns);
          if (billing != null) {
            return billing.apply(
                new BillingImport(new FileRows(name, chunk, file), options, store));
          }
          Function<CatalogImport, ImportReport> part = catalogPart(columns);
          if (part != null) {
            return part.apply(new CatalogImport(name, options, chunk, file, store));
          }
          if (first.has(Column.JOB_ID) || RestJobs.isResourceOrList(first)) {
            return new JobImport(name, options).run(chunk, file, store, intake);
          }
          if (first.has(Column.TABLE_SCHEMA)
              && (first.has(Column.TABLE_NAME) || first.has(Column.OPTION_NAME))) {
            return new StorageImport(name, options).run(chunk, file, store);
          }
          throw unknownKind(name, first, chunk.rows().get(0));
        }
      }
      throw new InputException(name + ": holds no rows");
    }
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

  private static InputException unknownKind(String name, Row first, String json) {
    if (first.has(Column.TOTAL_BYTES_BILLED)) {
      return new InputException(
          name
              + ": column job_id is missing. Without it a job could be counted twice; export it too, as queries/bigquery/export-jobs.sql does");
    }
    List<String> columns = new ArrayList<>();
    try {
      new ObjectMapper().readTree(json).fieldNames().forEachRemaining(columns::add);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("The row has already been parsed once", e);
    }
    return new InputException(
        name
            + ": has neither the columns of JOBS (job_id), nor of TABLE_STORAGE (table_schema, table_name), nor of another view that Querytab reads, nor a REST Job's jobReference. Its columns were read as: "
            + Ascii.truncate(String.join(", ", columns), 200, "..."));
  }
}
