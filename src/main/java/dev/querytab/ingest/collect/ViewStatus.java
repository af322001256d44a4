package dev.querytab.ingest.collect;

import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/** The last attempt at one view of one source. The problem is null if all is well. */
public record ViewStatus(
    String source,
    SourceView view,
    Instant attemptedAt,
    @Nullable Instant succeededAt,
    @Nested @Nullable CollectionProblem problem) {
  public boolean failed() {
    return problem != null && problem.isFailure();
  }

  public static List<ViewStatus> all(Handle handle) {
    return handle.attach(CollectionStatusDao.class).statuses();
  }

  /** The status as lines for a terminal. */
  public String describe() {
    String heading = source + ", " + view.subject() + ": ";
    if (problem == null) {
      return heading + "up to date";
    }
    return heading
        + CollectionProblem.withFix(problem.summary(), problem.fix())
        + (problem.detail().isEmpty() ? "" : "\n  Cause: " + problem.detail());
  }
}
