package dev.querytab.model.workloads;

import java.util.Locale;

/** Where a run of a workload builds its tables. Only dbt's runs are ever outside production. */
public enum Environment {
  PRODUCTION("Production"),
  CI("CI"),
  DEVELOPMENT("Development");

  private final String title;

  Environment(String title) {
    this.title = title;
  }

  public static Environment of(String key) {
    return valueOf(key.toUpperCase(Locale.ROOT));
  }

  public String title() {
    return title;
  }

  /** As it is stored, and written in JSON. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
