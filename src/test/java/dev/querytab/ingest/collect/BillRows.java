package dev.querytab.ingest.collect;

import static dev.querytab.Fixtures.TIB;

import dev.querytab.Fixtures;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Rows of the capacity views and of the billing export, as SELECT * gives them. */
public final class BillRows {
  public static final String ETL = "admin:US.etl";

  private BillRows() {}

  /** An Enterprise reservation that may autoscale by 400 slots, at a time of 10 July 2026. */
  public static Fixtures.Export minute(String time, long baseline, Long autoscaleSlotSeconds) {
    return new Fixtures.Export()
        .with("period_start", july10(time + ":00"))
        .with("project_id", "admin")
        .with("project_number", 7)
        .with("reservation_id", ETL)
        .with("edition", "ENTERPRISE")
        .with("slot_capacity", baseline)
        .with("max_slots", null)
        .with("autoscale", Map.of("current_slots", 0, "max_slots", 400))
        .with("per_second_details", List.of())
        .with("period_autoscale_slot_seconds", autoscaleSlotSeconds)
        .with("is_creation_region", true);
  }

  /** Two runs in one hour, parted by a change of baseline, and one in the next. */
  public static Fixtures.Export[] minutes() {
    return new Fixtures.Export[] {
      minute("10:57", 100, 3000L),
      // 100 + 50 slot-seconds, since the charged column is empty.
      minute("10:58", 100, null)
          .with(
              "per_second_details",
              List.of(
                  Map.of("autoscale_current_slots", 100), Map.of("autoscale_current_slots", 50))),
      // 50 slots that did not change for 60 seconds.
      minute("10:59", 200, null).with("autoscale", Map.of("current_slots", 50, "max_slots", 400)),
      minute("11:00", 200, 0L),
      minute("11:01", 200, 600L)
    };
  }

  /** Of {@link #minutes}: the start, minutes, baseline, autoscaled slot-seconds and maximum. */
  public static final List<String> PERIODS =
      List.of("10:57 2 100 3150 500", "10:59 1 200 3000 600", "11:00 2 200 600 600");

  public static Fixtures.Export commitment(
      String id, String at, String action, String state, long slots) {
    return new Fixtures.Export()
        .with("change_timestamp", at)
        .with("project_id", "admin")
        .with("capacity_commitment_id", id)
        .with("commitment_plan", "ANNUAL")
        .with("state", state)
        .with("slot_count", slots)
        .with("action", action)
        .with("edition", "ENTERPRISE")
        .with("is_flat_rate", false);
  }

  public static Fixtures.Export[] commitments() {
    return new Fixtures.Export[] {
      commitment("c1", "2025-07-01T00:00:00Z", "CREATE", "ACTIVE", 100),
      commitment("c1", "2025-07-01T00:00:00Z", "CREATE", "PENDING", 100),
      commitment("c1", "2026-07-01T00:00:00Z", "DELETE", "ACTIVE", 100),
      commitment("c2", "2026-07-02T00:00:00Z", "CREATE", "PENDING", 50),
      commitment("c3", "2023-01-01T00:00:00Z", "CREATE", "ACTIVE", 500)
          .with("is_flat_rate", true)
          .with("edition", null)
    };
  }

  public static final List<String> CHANGES =
      List.of(
          "c1 2025-07-01 ANNUAL 100",
          "c1 2026-07-01 ANNUAL 0",
          "c2 2026-07-02 ANNUAL 0",
          "c3 2023-01-01 ANNUAL_FLAT_RATE 500");

  /** Of a job created the day before. */
  public static Fixtures.Export second(String job, String time, long slotMs) {
    return new Fixtures.Export()
        .with("period_start", july10(time))
        .with("period_slot_ms", slotMs)
        .with("project_id", "shop")
        .with("project_number", 1)
        .with("job_id", job)
        .with("job_type", "QUERY")
        .with("statement_type", "SELECT")
        .with("job_creation_time", "2026-07-09T09:00:00Z")
        .with("reservation_id", null)
        .with("total_bytes_billed", TIB);
  }

  public static Fixtures.Export[] seconds() {
    return new Fixtures.Export[] {
      second("a", "10:00:00", 1000),
      second("b", "10:00:00", 500).with("statement_type", null),
      second("a", "10:00:59", 70),
      second("script", "10:00:00", 1500).with("statement_type", "SCRIPT"),
      second("free", "10:00:00", 9)
          .with("job_type", "LOAD")
          .with("reservation_id", "default-pipeline"),
      second("copy", "10:00:00", 9).with("job_type", "COPY"),
      second("load", "10:01:02", 300).with("job_type", "LOAD").with("reservation_id", ETL)
    };
  }

  /** Of {@link #seconds}: the minute, and the slot time of its seconds 0, 2 and 59 and of all. */
  public static final List<String> SLOTS =
      List.of("shop us on-demand 10:00 1500 0 70 1570", "shop us admin:US.etl 10:01 0 300 0 300");

  /** One TiB of analysis, exported six hours after its use. */
  public static Fixtures.Export charge(String start, String invoiceMonth, double cost) {
    return exported(
            new Fixtures.Export(), Instant.parse(start).plus(6, ChronoUnit.HOURS).toString())
        .with("billing_account_id", "0A-0B")
        .with("invoice", Map.of("month", invoiceMonth))
        .with("service", Map.of("description", "BigQuery"))
        .with("sku", Map.of("description", "Analysis"))
        .with("usage_start_time", start)
        .with("project", Map.of("id", "shop"))
        .with("location", Map.of("location", "US"))
        .with("cost", cost)
        .with("cost_at_list", cost)
        .with("cost_type", "regular")
        .with("currency", "USD")
        .with("currency_conversion_rate", 1)
        .with("usage", Map.of("amount", TIB, "unit", "bytes"))
        .with("credits", List.of());
  }

  public static Fixtures.Export exported(Fixtures.Export charge, String at) {
    return charge
        .with("export_time", at)
        .with("_PARTITIONTIME", Instant.parse(at).truncatedTo(ChronoUnit.DAYS).toString());
  }

  /** 06:00 UTC is still the day before in Pacific time. */
  public static Fixtures.Export[] charges() {
    return new Fixtures.Export[] {
      charge("2026-07-08T07:00:00Z", "202607", 6.25)
          .with(
              "credits",
              List.of(
                  Map.of("type", "DISCOUNT", "amount", -0.625),
                  Map.of("type", "PROMOTION", "amount", -1.0))),
      charge("2026-07-09T06:00:00Z", "202607", 0.000001),
      charge("2026-07-09T07:00:00Z", "202607", 12.5)
          .with(
              "resource",
              Map.of(
                  "name",
                  "hidden",
                  "global_name",
                  "//bigquery.googleapis.com/projects/1/jobs/hidden")),
      charge("2026-07-09T07:00:00Z", "202607", 99)
          .with("service", Map.of("description", "Compute Engine"))
          .with("sku", Map.of("description", "Cores"))
    };
  }

  /** Of {@link #charges}: the cost, then discounts and other credits. */
  public static final List<String> LINES =
      List.of(
          "2026-07 2026-07-08 shop us 6.250001 -0.625 -1.0",
          "2026-07 2026-07-09 shop us 12.5 0.0 0.0");

  public static Fixtures.Export stored(String day, String table, long activeLogical) {
    return new Fixtures.Export()
        .with("usage_date", day)
        .with("project_id", "shop")
        .with("table_schema", "sales")
        .with("table_name", table)
        .with("billable_active_logical_usage", activeLogical)
        .with("billable_long_term_logical_usage", 7)
        .with("billable_active_physical_usage", 0)
        .with("billable_long_term_physical_usage", 0);
  }

  public static Fixtures.Export[] storedDays() {
    return new Fixtures.Export[] {
      stored("2026-07-05", "orders", 1000),
      stored("2026-07-05", "events", 24),
      stored("2026-07-06", "orders", 2000)
    };
  }

  public static final List<String> USAGE =
      List.of("2026-07-05 shop us sales 1024 14", "2026-07-06 shop us sales 2000 7");

  private static String july10(String time) {
    return "2026-07-10T" + time + "Z";
  }
}
