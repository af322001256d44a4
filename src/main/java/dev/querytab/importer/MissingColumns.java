package dev.querytab.importer;

import dev.querytab.rows.Column;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Says what each column that a file lacks costs the user. */
final class MissingColumns {
  /** Any one of the columns avoids the loss; the first is the one to name. */
  private record Need(String loss, List<Column> columns) {
    Need(String loss, Column... columns) {
      this(loss, List.of(columns));
    }
  }

  /**
   * A REST resource leaves out whatever does not apply to it, so only these can be said to be
   * missing.
   */
  private static final List<Need> ANY_JOBS =
      List.of(
          new Need("spend cannot be told by user", Column.USER_EMAIL, Column.PRINCIPAL_SUBJECT),
          new Need(
              "queries are grouped only by Google's hash, if that is there, and cache misses cannot be explained",
              Column.QUERY),
          new Need(
              "spend cannot be told by label; these jobs' labels are unknown, not empty",
              Column.LABELS));

  private static final List<Need> VIEW_JOBS =
      List.of(
          new Need("on-demand jobs are unpriced", Column.TOTAL_BYTES_BILLED),
          new Need(
              "a job's day comes from when it began, not when it ended as on the invoice",
              Column.END_TIME),
          new Need(
              "each query is priced like its project's others in the store, or else as on demand, which is wrong for any that ran in a reservation",
              Column.RESERVATION_ID),
          new Need(
              "slot time is unknown, and so is the cost of any job in a reservation",
              Column.TOTAL_SLOT_MS),
          new Need(
              "model training is priced as a plain query, and there is no cache-hit rate",
              Column.STATEMENT_TYPE),
          new Need(
              "a script's statements do not get its labels, and are told from other jobs by time and user",
              Column.PARENT_JOB_ID),
          new Need("loads, extracts and copies count as unpriced, not as free", Column.JOB_TYPE),
          new Need(
              "failed jobs cannot be told from others, and count as unpriced",
              Column.ERROR_RESULT,
              Column.ERROR_REASON),
          new Need("there is no cache-hit rate", Column.CACHE_HIT),
          new Need("spend cannot be told by table", Column.REFERENCED_TABLES));

  private static final List<Need> TABLES =
      List.of(
          new Need(
              "the cost under logical billing is unknown",
              Column.ACTIVE_LOGICAL_BYTES,
              Column.LONG_TERM_LOGICAL_BYTES),
          new Need(
              "the cost under physical billing is unknown",
              Column.ACTIVE_PHYSICAL_BYTES,
              Column.LONG_TERM_PHYSICAL_BYTES),
          new Need(
              "the physical cost is a lower bound, so no switch is recommended",
              Column.FAIL_SAFE_PHYSICAL_BYTES),
          new Need("compression is unknown", Column.TIME_TRAVEL_PHYSICAL_BYTES),
          new Need(
              "dropped tables count as live, which overstates the logical cost", Column.DELETED),
          new Need(
              "clones and snapshots count at full size, which overstates both costs",
              Column.TABLE_TYPE),
          new Need(
              "each dataset's present model is unknown until you import SCHEMATA_OPTIONS or use queries/bigquery/export-storage.sql",
              Column.STORAGE_BILLING_MODEL));

  private MissingColumns() {}

  static List<String> ofJobs(Set<Column> present, boolean rest) {
    return notes(
        rest ? ANY_JOBS.stream() : Stream.concat(VIEW_JOBS.stream(), ANY_JOBS.stream()), present);
  }

  static List<String> ofTables(Set<Column> present) {
    return notes(TABLES.stream(), present);
  }

  private static List<String> notes(Stream<Need> needs, Set<Column> present) {
    return needs
        .filter(need -> Collections.disjoint(need.columns(), present))
        .map(need -> "No " + need.columns().get(0) + ": " + need.loss() + ".")
        .toList();
  }
}
