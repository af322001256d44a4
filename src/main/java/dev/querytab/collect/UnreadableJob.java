package dev.querytab.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.querytab.ledger.InputException;
import dev.querytab.ledger.JobOrSum;
import dev.querytab.price.BillingFacts;
import dev.querytab.rows.Column;
import dev.querytab.rows.JobRows;
import dev.querytab.rows.Row;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What is stored for a job whose row cannot be read: when it ran and whose it was, as far as those
 * can be, and no usage. So it counts beside every total that it belongs to, as a job of unknown
 * cost, and a later reading replaces it as it would any job.
 */
final class UnreadableJob {
  private static final List<Column> KEPT =
      List.of(
          Column.JOB_ID,
          Column.PROJECT_ID,
          Column.PARENT_JOB_ID,
          Column.CREATION_TIME,
          Column.END_TIME,
          Column.STATE,
          Column.USER_EMAIL,
          Column.PRINCIPAL_SUBJECT,
          Column.LABELS,
          Column.SUMMED_JOBS,
          Column.HAS_CHILDREN);

  private UnreadableJob() {}

  /** The time is for a row that gives none. */
  static JobOrSum of(Row row, Source source, Instant readUntil) {
    // A script stays one, since it adds nothing if its statements are stored.
    boolean script = "SCRIPT".equals(row.text(Column.STATEMENT_TYPE));
    ObjectNode legible =
        JsonNodeFactory.instance
            .objectNode()
            .put(Column.JOB_ID.toString(), madeUpId(row))
            .put(Column.PROJECT_ID.toString(), source.onlyProject())
            .put(Column.CREATION_TIME.toString(), readUntil.minusSeconds(1).toString())
            .put(Column.STATE.toString(), "DONE")
            .put(Column.STATEMENT_TYPE.toString(), script ? "SCRIPT" : BillingFacts.UNREADABLE);
    for (Column column : KEPT) {
      if (row.text(column) != null) {
        ObjectNode more = legible.deepCopy().put(column.toString(), row.text(column));
        legible = canBeRead(more) ? more : legible;
      }
    }
    // A sum has no creation time, and belongs to the hour in which it ended.
    if (row.text(Column.CREATION_TIME) == null && legible.has(Column.END_TIME.toString())) {
      legible.remove(Column.CREATION_TIME.toString());
    }
    return JobRows.readWithSums(Row.of(legible));
  }

  private static boolean canBeRead(ObjectNode row) {
    try {
      JobRows.readWithSums(Row.of(row));
      return true;
    } catch (InputException e) {
      return false;
    }
  }

  /** The same at each reading. */
  private static String madeUpId(Row row) {
    String cells =
        row.columns().stream()
            .map(column -> String.valueOf(row.text(column)))
            .collect(Collectors.joining("\n"));
    return "unreadable_" + Hashing.farmHashFingerprint64().hashString(cells, UTF_8);
  }
}
