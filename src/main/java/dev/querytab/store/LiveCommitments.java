package dev.querytab.store;

import dev.querytab.ledger.CommitmentChange;
import dev.querytab.ledger.Edition;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The stored commitments that have not been seen to end. */
public final class LiveCommitments {
  private LiveCommitments() {}

  /** The last change of each. */
  public static List<CommitmentChange> all(Handle handle) {
    return handle
        .createQuery(Sql.file("collect/live-commitments"))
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
