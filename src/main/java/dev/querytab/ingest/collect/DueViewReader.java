package dev.querytab.ingest.collect;

import dev.querytab.config.Settings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the views of one source when they are due, and records how each fared. */
record DueViewReader(
    CollectionLog attempts,
    Settings settings,
    CollectionSource source,
    BigQueryClient warehouse,
    Instant now) {
  void ifDue(SourceView view, Runnable step) {
    if (attempts.isDue(source.name(), view, now)) {
      attempt(
          view,
          () -> {
            step.run();
            return null;
          });
    }
  }

  /** Tries at each collection until it has worked today, and says whether it has. */
  boolean daily(SourceView view, Consumer<Instant> step) {
    Instant last = attempts.lastSuccess(source, view);
    if (last != null && !last.isBefore(now.truncatedTo(ChronoUnit.DAYS))) {
      return true;
    }
    return attempt(
        view,
        () -> {
          step.accept(now);
          return null;
        });
  }

  boolean attempt(SourceView view, Supplier<@Nullable CollectionProblem> step) {
    CollectionProblem problem =
        ErrorDiagnosis.attempt(source, view, warehouse, settings.collect(), step);
    return attempts.record(source.name(), view, now, problem);
  }
}
