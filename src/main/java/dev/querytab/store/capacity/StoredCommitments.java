package dev.querytab.store.capacity;

import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.Edition;
import dev.querytab.store.Sql;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The stored changes to capacity commitments. */
public final class StoredCommitments {
  private StoredCommitments() {}

  public static List<CommitmentChange> all(Handle handle) {
    return read(handle, "capacity/commitments");
  }

  /** The last change of each that has not been seen to end. */
  public static List<CommitmentChange> live(Handle handle) {
    return read(handle, "capacity/live-commitments");
  }

  private static List<CommitmentChange> read(Handle handle, String query) {
    return handle
        .createQuery(Sql.file(query))
        .map(
            (row, context) ->
                new CommitmentChange(
                    row.getString("admin_project"),
                    row.getString("location"),
                    row.getString("commitment_id"),
                    Sql.instant(row.getLong("changed_us")),
                    Edition.valueOf(row.getString("edition")),
                    row.getString("plan"),
                    row.getLong("slots")))
        .list();
  }
}
