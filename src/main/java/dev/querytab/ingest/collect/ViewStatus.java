package dev.querytab.ingest.collect;

import dev.querytab.store.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The last attempt at one view of one source.
 *
 * @param problem null if all is well
 */
public record ViewStatus(
    String source,
    SourceView view,
    Instant attemptedAt,
    @Nullable Instant succeededAt,
    @Nullable CollectionProblem problem) {
  public boolean failed() {
    return problem != null && problem.isFailure();
  }

  public static List<ViewStatus> all(Handle handle) {
    return handle
        .createQuery(Sql.file("ingest/collect/statuses"))
        .map((row, context) -> read(row))
        .list();
  }

  static Optional<ViewStatus> find(Handle handle, String source, SourceView view) {
    return handle
        .createQuery(Sql.file("ingest/collect/status"))
        .bind("source", source)
        .bind("view", view)
        .map((row, context) -> read(row))
        .findFirst();
  }

  private static ViewStatus read(ResultSet row) throws SQLException {
    String kind = row.getString("problem");
    return new ViewStatus(
        row.getString("source"),
        SourceView.valueOf(row.getString("view_name")),
        Sql.instant(row.getLong("attempted_us")),
        Sql.instant(row, "succeeded_us"),
        kind == null
            ? null
            : new CollectionProblem(
                CollectionProblem.Kind.valueOf(kind),
                row.getString("summary"),
                row.getString("detail"),
                row.getString("fix")));
  }

  void save(Handle handle) {
    handle
        .createUpdate(Sql.file("ingest/collect/save-status"))
        .bind("source", source)
        .bind("view", view)
        .bind("attemptedAt", attemptedAt)
        .bind("succeededAt", succeededAt == null ? null : Long.valueOf(Sql.micros(succeededAt)))
        .bind("problem", problem == null ? null : problem.kind().name())
        .bind("summary", problem == null ? null : problem.summary())
        .bind("detail", problem == null ? null : problem.detail())
        .bind("fix", problem == null ? null : problem.fix())
        .execute();
  }

  /** For a terminal. */
  public String describe() {
    if (problem == null) {
      return source + ", " + view.subject() + ": up to date";
    }
    return source
        + ", "
        + view.subject()
        + ": "
        + problem.summary()
        + (problem.fix() == null ? "" : "\n" + problem.fix().indent(4).stripTrailing())
        + (problem.detail().isEmpty() ? "" : "\n  Cause: " + problem.detail());
  }
}
