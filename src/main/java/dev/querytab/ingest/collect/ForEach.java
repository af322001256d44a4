package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.querytab.config.CollectSettings;
import java.util.Collection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Loops in which one step's failure stops no other. The first failure is thrown at the end. */
final class ForEach {
  private ForEach() {}

  /** Gives up early only if the next query would fail too, as when BigQuery is out of reach. */
  static <T> void inTurn(Iterable<T> parts, Consumer<T> step) {
    RuntimeException firstFailure = null;
    for (T part : parts) {
      try {
        step.accept(part);
      } catch (RuntimeException e) {
        firstFailure = requireNonNullElse(firstFailure, e);
        if (GoogleError.of(e).stopsOtherQueries()) {
          break;
        }
      }
    }
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  /** Runs as many steps at once as collect.parallel allows. */
  static <T> void inParallel(CollectSettings settings, Collection<T> parts, Consumer<T> step) {
    if (parts.size() <= 1) {
      parts.forEach(step);
      return;
    }
    ExecutorService workers =
        Executors.newFixedThreadPool(Math.min(settings.scale().parallel(), parts.size()));
    try {
      Throwable firstFailure = null;
      for (Future<Object> result :
          workers.invokeAll(
              parts.stream().map(part -> Executors.callable(() -> step.accept(part))).toList())) {
        try {
          result.get();
        } catch (ExecutionException e) {
          firstFailure = firstFailure == null ? e.getCause() : firstFailure;
        }
      }
      if (firstFailure != null) {
        Throwables.throwIfUnchecked(firstFailure);
        throw new IllegalStateException(firstFailure);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      workers.shutdownNow();
      // No worker may outlive the collection's lock, or the store.
      Uninterruptibles.awaitTerminationUninterruptibly(workers);
    }
  }
}
