package dev.querytab.ingest.collect;

import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A project that was asked for the SQL text of jobs that came without it.
 *
 * @param refused whether the account may not list its jobs
 * @param problem null if the last attempt worked
 */
public record TextSource(
    String project, String location, boolean refused, @Nullable String problem) {
  public static List<TextSource> all(Handle handle) {
    return handle
        .createQuery(Sql.file("ingest/collect/text-sources"))
        .map(
            (row, context) ->
                new TextSource(
                    row.getString("project"),
                    row.getString("location"),
                    row.getBoolean("refused"),
                    row.getString("problem")))
        .list();
  }

  /** A success vouches for the jobs created between these two times. */
  void save(Handle handle, Instant from, Instant now) {
    handle
        .createUpdate(Sql.file("ingest/collect/save-text-source"))
        .bindMethods(this)
        .bind("worked", problem == null)
        .bind("from", from)
        .bind("now", now)
        .execute();
  }
}
