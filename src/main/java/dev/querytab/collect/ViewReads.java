package dev.querytab.collect;

import dev.querytab.config.Settings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the views of one source when they are due, and records how each fared. */
record ViewReads(
    Attempts attempts, Settings settings, Source source, Warehouse warehouse, Instant now) {
  void ifDue(View view, Runnable step) {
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
  boolean daily(View view, Consumer<Instant> step) {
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

  boolean attempt(View view, Supplier<@Nullable Problem> step) {
    Problem problem = Diagnosis.attempt(source, view, warehouse, settings.collect(), step);
    return attempts.record(source.name(), view, now, problem);
  }
}
