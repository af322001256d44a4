package dev.querytab.collect;

/** The INFORMATION_SCHEMA views that we read. Each succeeds or fails on its own. */
public enum View {
  JOBS("jobs"),
  TABLE_STORAGE("table sizes"),
  SCHEMATA_OPTIONS("billing models"),
  COLUMNS("table layouts"),
  TABLE_OPTIONS("table options"),
  PARTITIONS("partitions"),
  STREAMING_TIMELINE("streaming inserts"),
  WRITE_API_TIMELINE("Storage Write API totals"),
  JOB_STAGES("job stages");

  private final String subject;

  View(String subject) {
    this.subject = subject;
  }

  public String subject() {
    return subject;
  }

  /** Only savings rules need it, so no total is the worse for its failing. */
  public boolean optional() {
    return this != JOBS && this != TABLE_STORAGE && this != SCHEMATA_OPTIONS;
  }
}
