package dev.querytab.ingest.collect;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.Collection;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Does the same for many projects, a few at a time. */
record ParallelProjects(int atOnce) {
  /** One failing stops no other. The first failure is thrown when all have ended. */
  <T> void forEach(Collection<T> parts, Consumer<T> step) {
    if (parts.size() <= 1) {
      parts.forEach(step);
      return;
    }
    ExecutorService workers = Executors.newFixedThreadPool(Math.min(atOnce, parts.size()));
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
