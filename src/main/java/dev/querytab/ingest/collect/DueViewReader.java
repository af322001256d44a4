package dev.querytab.ingest.collect;

import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the views of one source when they are due, and records the status of each. */
record DueViewReader(
    CollectionLog log, CollectionSource source, BigQueryClient client, Instant now) {
  /** Returns false if the view was due and could not be read. */
  boolean ifDue(SourceView view, Runnable read) {
    return !log.isDue(source.name(), view, now)
        || attempt(
            view,
            () -> {
              read.run();
              return null;
            });
  }

  /** Returns whether the read worked. The read may return a remark for the status. */
  boolean attempt(SourceView view, Supplier<@Nullable CollectionProblem> read) {
    CollectionProblem problem;
    try {
      problem = read.get();
    } catch (RuntimeException e) {
      problem = ErrorDiagnosis.of(source, view, client, e).explain();
    }
    return log.record(source.name(), view, now, problem);
  }
}
