package dev.querytab.model.workloads;

import java.util.Locale;

/** What sort of thing a workload is. */
public enum WorkloadKind {
  MODEL("Model"),
  TEST("Test"),
  DAG("DAG"),
  DASHBOARD("Dashboard"),
  SCHEDULED_QUERY("Scheduled query"),
  SYNC("Sync"),
  /** A BI tool's queries on one main table, where the tool names nothing. */
  BI_TABLE("BI queries"),
  /** Named by any other tool. */
  TASK("Task"),
  /** A recurring query, known by the table that it writes. */
  TABLE("Table build"),
  /** A recurring query, known by its fingerprint. */
  QUERY("Recurring query"),
  ONE_OFF("One-off queries"),
  IDLE("Unused slots");

  private final String title;

  WorkloadKind(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** As it is written in JSON and URLs. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether its runs are many different queries, so that a new one among them is no edit. */
  public boolean mixesQueries() {
    return this == DASHBOARD || this == BI_TABLE || this == ONE_OFF;
  }

  /** Whether it is known by something other than its SQL, and has an owner who can change it. */
  public boolean outlivesEdits() {
    return this != QUERY && this != ONE_OFF && this != BI_TABLE && this != IDLE;
  }

  /** Whether all its queries serve one result, so that a change to one may show in any other. */
  public boolean hasOneResult() {
    return outlivesEdits() && this != DAG && this != DASHBOARD && this != TASK;
  }
}
