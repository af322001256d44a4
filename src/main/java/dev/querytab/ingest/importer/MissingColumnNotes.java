package dev.querytab.ingest.importer;

import dev.querytab.ingest.rows.ExportColumn;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Says what each column that a file lacks costs the user. */
final class MissingColumnNotes {
  /** Any one of the columns avoids the loss; the first is the one to name. */
  private record Need(String loss, List<ExportColumn> columns) {
    Need(String loss, ExportColumn... columns) {
      this(loss, List.of(columns));
    }
  }

  /** The only columns missed in a REST resource, which leaves out whatever does not apply. */
  private static final List<Need> ANY_JOBS =
      List.of(
          new Need(
              "spend cannot be told by user",
              ExportColumn.USER_EMAIL,
              ExportColumn.PRINCIPAL_SUBJECT),
          new Need(
              "queries are grouped only by Google's hash, if that is there, and cache misses cannot be explained",
              ExportColumn.QUERY),
          new Need(
              "spend cannot be told by label; these jobs' labels are unknown, not empty",
              ExportColumn.LABELS));

  private static final List<Need> VIEW_JOBS =
      List.of(
          new Need("on-demand jobs are unpriced", ExportColumn.TOTAL_BYTES_BILLED),
          new Need(
              "a job's day comes from when it began, not when it ended as on the invoice",
              ExportColumn.END_TIME),
          new Need(
              "each query is priced like its project's others in the store, or else as on demand, which is wrong for any that ran in a reservation",
              ExportColumn.RESERVATION_ID),
          new Need(
              "slot time is unknown, and so is the cost of any job in a reservation",
              ExportColumn.TOTAL_SLOT_MS),
          new Need(
              "model training is priced as a plain query, and there is no cache-hit rate",
              ExportColumn.STATEMENT_TYPE),
          new Need(
              "a script's statements do not get its labels, and are told from other jobs by time and user",
              ExportColumn.PARENT_JOB_ID),
          new Need(
              "loads, extracts and copies count as unpriced, not as free", ExportColumn.JOB_TYPE),
          new Need(
              "failed jobs cannot be told from others, and count as unpriced",
              ExportColumn.ERROR_RESULT,
              ExportColumn.ERROR_REASON),
          new Need("there is no cache-hit rate", ExportColumn.CACHE_HIT),
          new Need("spend cannot be told by table", ExportColumn.REFERENCED_TABLES));

  private static final List<Need> TABLES =
      List.of(
          new Need(
              "the cost under logical billing is unknown",
              ExportColumn.ACTIVE_LOGICAL_BYTES,
              ExportColumn.LONG_TERM_LOGICAL_BYTES),
          new Need(
              "the cost under physical billing is unknown",
              ExportColumn.ACTIVE_PHYSICAL_BYTES,
              ExportColumn.LONG_TERM_PHYSICAL_BYTES),
          new Need(
              "the physical cost is a lower bound, so no switch is recommended",
              ExportColumn.FAIL_SAFE_PHYSICAL_BYTES),
          new Need("compression is unknown", ExportColumn.TIME_TRAVEL_PHYSICAL_BYTES),
          new Need(
              "dropped tables count as live, which overstates the logical cost",
              ExportColumn.DELETED),
          new Need(
              "clones and snapshots count at full size, which overstates both costs",
              ExportColumn.TABLE_TYPE),
          new Need(
              "each dataset's present model is unknown until you import SCHEMATA_OPTIONS or use queries/bigquery/export-storage.sql",
              ExportColumn.STORAGE_BILLING_MODEL));

  private MissingColumnNotes() {}

  static List<String> ofJobs(Set<ExportColumn> present, boolean restResources) {
    return notes(
        restResources ? ANY_JOBS.stream() : Stream.concat(VIEW_JOBS.stream(), ANY_JOBS.stream()),
        present);
  }

  static List<String> ofTables(Set<ExportColumn> present) {
    return notes(TABLES.stream(), present);
  }

  private static List<String> notes(Stream<Need> needs, Set<ExportColumn> present) {
    return needs
        .filter(need -> Collections.disjoint(need.columns(), present))
        .map(need -> "No " + need.columns().get(0) + ": " + need.loss() + ".")
        .toList();
  }
}
