package dev.querytab.collect;

/** The INFORMATION_SCHEMA views that we read. Each succeeds or fails on its own. */
public enum View {
  JOBS("jobs"),
  TABLE_STORAGE("table sizes"),
  SCHEMATA_OPTIONS("billing models");

  private final String subject;

  View(String subject) {
    this.subject = subject;
  }

  public String subject() {
    return subject;
  }
}
