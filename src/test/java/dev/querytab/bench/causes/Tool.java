package dev.querytab.bench.causes;

/** What sends a workload's jobs. */
enum Tool {
  DBT("dbt"),
  LOOKER("Looker"),
  AIRFLOW("Airflow"),
  SCHEDULED_QUERY("Scheduled query"),
  /** A service's own client, which leaves no mark. */
  NONE(""),
  /** People, whose queries are one-offs. */
  CONSOLE("Console");

  /** Its key in the dimension {@code tool}. */
  final String key;

  Tool(String key) {
    this.key = key;
  }
}
