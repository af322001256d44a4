package dev.querytab.ingest.collect;

import dev.querytab.Fixtures;
import dev.querytab.model.catalog.PartitionMonth;
import dev.querytab.model.catalog.PlanStage;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.catalog.TableOptions;
import java.time.Instant;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;

/** Rows of the catalog's views with all their columns, for the stand-in or for a file. */
public final class ViewRows {
  private ViewRows() {}

  private static Fixtures.Export of(String table) {
    return new Fixtures.Export()
        .with("table_catalog", "shop")
        .with("table_schema", "sales")
        .with("table_name", table);
  }

  /** Without a position, a pseudo-column. */
  public static Fixtures.Export column(String table, Integer position, String name, String type) {
    String hidden = position == null ? "YES" : "NO";
    return of(table)
        .with("column_name", name)
        .with("ordinal_position", position)
        .with("is_nullable", "YES")
        .with("data_type", type)
        .with("is_hidden", hidden)
        .with("is_system_defined", hidden)
        .with("is_partitioning_column", "NO")
        .with("clustering_ordinal_position", null);
  }

  public static Fixtures.Export partitionColumn(
      String table, Integer position, String name, String type) {
    return column(table, position, name, type).with("is_partitioning_column", "YES");
  }

  public static Fixtures.Export option(String table, String name, String value) {
    return of(table)
        .with("option_name", name)
        .with("option_type", "STRING")
        .with("option_value", value);
  }

  public static Fixtures.Export datasetOption(String dataset, String name, String value) {
    return new Fixtures.Export()
        .with("catalog_name", "shop")
        .with("schema_name", dataset)
        .with("option_name", name)
        .with("option_type", "STRING")
        .with("option_value", value);
  }

  public static Fixtures.Export partition(String table, String id, long bytes, String tier) {
    return of(table)
        .with("partition_id", id)
        .with("total_rows", 1)
        .with("total_logical_bytes", bytes)
        .with("total_billable_bytes", 1)
        .with("last_modified_time", "2026-07-01 00:00:00 UTC")
        .with("storage_tier", tier);
  }

  /** Of 100 bytes a row. */
  public static Fixtures.Export inserted(String table, String minute, long rows) {
    return new Fixtures.Export()
        .with("start_timestamp", minute)
        .with("project_id", "shop")
        .with("project_number", 42)
        .with("dataset_id", "sales")
        .with("table_id", table)
        .with("error_code", null)
        .with("total_requests", 1)
        .with("total_rows", rows)
        .with("total_input_bytes", rows * 100);
  }

  public static Fixtures.Export written(String table, String minute, long rows) {
    return inserted(table, minute, rows).with("stream_type", "DEFAULT").with("error_code", "OK");
  }

  public static final List<PlanStage> STAGES =
      List.of(
          new PlanStage("S00: Input", 1L, 2L, 3L, 4L, 5L, 6L, 7L),
          new PlanStage("S01: Output", null, null, null, null, null, null, null));

  /** A job with {@link #STAGES}, and a literal in their steps. */
  public static Fixtures.Export planned(Fixtures.Export job, long slotMs) {
    return job.with("total_slot_ms", slotMs)
        .with(
            "job_stages",
            Fixtures.json(
                """
        [{"name": "S00: Input", "id": 0, "slot_ms": 1, "records_read": 2, "records_written": 3, "shuffle_output_bytes": 4,
          "shuffle_output_bytes_spilled": 5, "compute_ms_avg": 6, "compute_ms_max": 7,
          "steps": [{"kind": "READ", "substeps": ["WHERE equal($1, 'sécret')"]}]},
         {"name": "S01: Output", "id": 1}]
        """));
  }

  /** A table partitioned by a column and clustered, one by ingestion time, and a plain one. */
  public static Fixtures.Export[] columns() {
    return new Fixtures.Export[] {
      column("orders", 3, "na", "STRUCT<a INT64, b STRING>"),
      column("orders", 2, "Customer", "STRING").with("clustering_ordinal_position", 2),
      partitionColumn("orders", 1, "Day", "DATE"),
      column("orders", 4, "region", "STRING").with("clustering_ordinal_position", 1),
      partitionColumn("events", null, "_PARTITIONTIME", "TIMESTAMP"),
      column("events", null, "_PARTITIONDATE", "DATE"),
      column("events", 1, "payload", "JSON"),
      column("none", 1, "id", "INT64")
    };
  }

  public static final Map<String, TableLayout> LAYOUTS =
      Map.of(
          "shop.sales.orders",
              new TableLayout(
                  List.of(
                      new TableLayout.Column("day", "DATE"),
                      new TableLayout.Column("customer", "STRING"),
                      new TableLayout.Column("na", "STRUCT<a INT64, b STRING>"),
                      new TableLayout.Column("region", "STRING")),
                  "day",
                  List.of("region", "customer")),
          "shop.sales.events",
              new TableLayout(
                  List.of(new TableLayout.Column("payload", "JSON")),
                  TableLayout.INGESTION_TIME,
                  List.of()),
          "shop.sales.none",
              new TableLayout(List.of(new TableLayout.Column("id", "INT64")), null, List.of()));

  public static Fixtures.Export[] options() {
    return new Fixtures.Export[] {
      option("orders", "partition_expiration_days", "90.5"),
      option("orders", "require_partition_filter", "true"),
      option("orders", "expiration_timestamp", "TIMESTAMP \"9999-01-16T21:12:28.000Z\""),
      option("events", "description", "\"require_partition_filter\"")
    };
  }

  public static final TableOptions OPTIONS_OF_ORDERS =
      new TableOptions(Instant.parse("9999-01-16T21:12:28Z"), 90.5, true);

  public static Fixtures.Export[] partitions() {
    return new Fixtures.Export[] {
      partition("orders", "20260402", 4, "ACTIVE"),
      partition("orders", "20260401", 2, "LONG_TERM"),
      partition("orders", "20260403", 8, "ACTIVE"),
      partition("orders", "20251231", 1, "LONG_TERM"),
      partition("orders", "__NULL__", 16, "ACTIVE"),
      partition("orders", "__UNPARTITIONED__", 32, "ACTIVE"),
      partition("none", null, 64, "ACTIVE")
    };
  }

  public static final List<PartitionMonth> MONTHS_OF_ORDERS =
      List.of(
          new PartitionMonth(YearMonth.of(2025, 12), 1, 0, 1),
          new PartitionMonth(YearMonth.of(2026, 4), 3, 12, 2));
}
