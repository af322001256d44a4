package dev.querytab.ingest.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.querytab.ingest.rows.ExportColumn;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.model.input.InputException;
import dev.querytab.pricing.BillingFacts;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The placeholder that is stored for a job whose row cannot be parsed: its time and owner, as far
 * as those are readable, and no usage. Every total that it belongs to counts it as a job of unknown
 * cost, and a later read replaces it like any other job.
 */
final class UnreadableJob {
  private static final List<ExportColumn> KEPT =
      List.of(
          ExportColumn.JOB_ID,
          ExportColumn.PROJECT_ID,
          ExportColumn.PARENT_JOB_ID,
          ExportColumn.CREATION_TIME,
          ExportColumn.END_TIME,
          ExportColumn.STATE,
          ExportColumn.USER_EMAIL,
          ExportColumn.PRINCIPAL_SUBJECT,
          ExportColumn.LABELS,
          ExportColumn.SUMMED_JOBS,
          ExportColumn.HAS_CHILDREN);

  private UnreadableJob() {}

  /** A row without a readable time is dated just before {@code readUntil}. */
  static JobOrSum of(ExportRow row, CollectionSource source, Instant readUntil) {
    // A script stays a script, since it adds nothing if its statements are stored.
    boolean script = "SCRIPT".equals(row.text(ExportColumn.STATEMENT_TYPE));
    ObjectNode readable =
        JsonNodeFactory.instance
            .objectNode()
            .put(ExportColumn.JOB_ID.toString(), madeUpId(row))
            .put(ExportColumn.PROJECT_ID.toString(), source.onlyProject())
            .put(ExportColumn.CREATION_TIME.toString(), readUntil.minusSeconds(1).toString())
            .put(ExportColumn.STATE.toString(), "DONE")
            .put(
                ExportColumn.STATEMENT_TYPE.toString(),
                script ? "SCRIPT" : BillingFacts.UNREADABLE);
    for (ExportColumn column : KEPT) {
      if (row.text(column) != null) {
        ObjectNode more = readable.deepCopy().put(column.toString(), row.text(column));
        readable = canBeRead(more, readUntil) ? more : readable;
      }
    }
    // A sum has no creation time, and belongs to the hour in which it ended.
    if (row.text(ExportColumn.CREATION_TIME) == null
        && readable.has(ExportColumn.END_TIME.toString())) {
      readable.remove(ExportColumn.CREATION_TIME.toString());
    }
    return JobRows.readWithSums(ExportRow.of(readable));
  }

  private static boolean canBeRead(ObjectNode row, Instant readUntil) {
    try {
      JobRows.readWithSums(ExportRow.of(row).readAt(readUntil));
      return true;
    } catch (InputException e) {
      return false;
    }
  }

  /** A hash of the row, so that reading the row again gives the same id. */
  private static String madeUpId(ExportRow row) {
    String cells =
        row.columns().stream()
            .map(column -> String.valueOf(row.text(column)))
            .collect(Collectors.joining("\n"));
    return "unreadable_" + Hashing.farmHashFingerprint64().hashString(cells, UTF_8);
  }
}
