package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.querytab.store.jobs.JobBatch;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A batch that several threads fill. It lives on a thread of its own, as DuckDB's appenders must.
 * After one step fails, so do all later ones, since any thread's jobs may have been lost.
 */
final class SharedBatch implements AutoCloseable {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CompletableFuture<JobBatch> opened;
  private CompletableFuture<JobBatch> latest;

  SharedBatch(Supplier<JobBatch> batch) {
    opened = CompletableFuture.supplyAsync(batch, thread);
    latest = opened;
  }

  /** Waits for the step, so that no thread reads further ahead than the batch can take. */
  synchronized void use(Consumer<JobBatch> step) {
    latest =
        latest.thenApplyAsync(
            batch -> {
              step.accept(batch);
              return batch;
            },
            thread);
    await(latest);
  }

  private static void await(CompletableFuture<?> step) {
    try {
      step.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
      throw e;
    }
  }

  @Override
  public void close() {
    try {
      await(opened.thenAcceptAsync(JobBatch::close, thread));
    } finally {
      thread.shutdown();
    }
  }
}
