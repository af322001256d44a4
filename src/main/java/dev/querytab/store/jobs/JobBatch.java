package dev.querytab.store.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.JobOrSum;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.billing.InvoiceWriter;
import dev.querytab.store.coverage.CollectedRange;
import dev.querytab.store.coverage.CollectedRanges;
import dev.querytab.store.coverage.InferredCoverage;
import dev.querytab.store.maintenance.UserEraser;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Jobs on their way into the store. None of them is visible until commit, and then all are. */
public final class JobBatch implements AutoCloseable {
  /**
   * What a commit did.
   *
   * @param jobs distinct jobs in the batch
   * @param added those that the store did not have
   * @param doubtful those left out because sums may hold them, though where they ran is not known
   */
  public record Outcome(long jobs, long added, long doubtful) {}

  /** Bounds the memory held by jobs that are parsed but not yet staged. */
  private static final int MAX_PENDING_CHUNKS = 6;

  private final Store store;
  private final JobEnricher intake;
  private final Handle handle;
  private final JobStaging staging;
  private final ExecutorService workers =
      Executors.newFixedThreadPool(
          Math.min(MAX_PENDING_CHUNKS, Runtime.getRuntime().availableProcessors()));
  private final Deque<CompletableFuture<List<JobEnricher.Entry>>> pending = new ArrayDeque<>();

  public JobBatch(Store store, JobEnricher intake) {
    this.store = store;
    this.intake = intake;
    this.handle = store.connection();
    this.staging = new JobStaging(handle);
  }

  /**
   * Adds some hundreds of jobs. The supplier runs on another thread; what it throws comes out of a
   * later call, earliest chunk first.
   */
  public void add(Supplier<List<Job>> chunk) {
    addWithSums(() -> Lists.transform(chunk.get(), JobOrSum::whole));
  }

  /**
   * Sums must be committed with a span of whole hours, of which the last may end at the present.
   */
  public void addWithSums(Supplier<List<JobOrSum>> chunk) {
    pending.add(
        CompletableFuture.supplyAsync(
            () -> chunk.get().stream().map(intake::prepare).toList(), workers));
    drainTo(MAX_PENDING_CHUNKS);
  }

  /** Waits until every chunk has been read. */
  public void drain() {
    drainTo(0);
  }

  private void drainTo(int remaining) {
    while (pending.size() > remaining) {
      try {
        staging.append(pending.remove().join());
      } catch (CompletionException e) {
        Throwables.throwIfUnchecked(requireNonNullElse(e.getCause(), e));
        throw e;
      }
    }
  }

  /** Stores the jobs of a file that states no span, so that its jobs must show what it covers. */
  public Outcome commit(BatchContext context) {
    return commit(context, null, null, transaction -> {}, InferredCoverage::add);
  }

  /** Stores the jobs of a file that may lack any number of others, and so covers no time. */
  public Outcome commitPart(BatchContext context) {
    return commit(
        context, null, null, transaction -> transaction.execute(Sql.file("jobs/cover-part")));
  }

  /** Stores the jobs with the record that there are no others in these spans. */
  public Outcome commit(BatchContext context, CollectedRange span) {
    return commit(
        context,
        span.from(),
        span.reach() == CollectedRange.Scope.OWN_JOBS ? null : span,
        transaction -> CollectedRanges.add(transaction, span));
  }

  /**
   * Adds to what is known of stored jobs, all created since this time. Any other job is left out.
   */
  public void commitToKnown(BatchContext context, Instant since) {
    commit(context, since, null, transaction -> Sql.runScript(transaction, "jobs/skip-unknown"));
  }

  /** Stores the jobs of a file that says which span it holds all the jobs of. */
  public Outcome commit(BatchContext context, Instant from, Instant until) {
    return commit(
        context,
        null,
        null,
        transaction ->
            transaction
                .createUpdate(Sql.file("jobs/cover-declared"))
                .bind("from", from)
                .bind("until", until)
                .execute());
  }

  private Outcome commit(
      BatchContext context,
      @Nullable Instant since,
      @Nullable CollectedRange complete,
      Consumer<Handle> beforeMerging) {
    return commit(context, since, complete, beforeMerging, transaction -> {});
  }

  /**
   * @param since before which none of the jobs was created, if that is known
   * @param complete in which the batch has everyone's jobs, so that it replaces the sums there
   */
  private Outcome commit(
      BatchContext context,
      @Nullable Instant since,
      @Nullable CollectedRange complete,
      Consumer<Handle> beforeMerging,
      Consumer<Handle> afterMerging) {
    drain();
    staging.close();
    handle.createUpdate(Sql.file("jobs/stage-context")).bindMethods(context).execute();
    handle
        .createUpdate(Sql.file("jobs/stage-floor"))
        .bind("fromUs", JobStaging.micros(since))
        .execute();
    handle
        .createUpdate(Sql.file("jobs/stage-window"))
        .bind("fromUs", JobStaging.micros(complete == null ? null : complete.from()))
        .bind("untilUs", JobStaging.micros(complete == null ? null : complete.until()))
        .execute();
    AtomicReference<Outcome> outcome = new AtomicReference<>();
    store.write(
        handle,
        transaction -> {
          UserEraser.repeatOnStaged(transaction, intake.attribution());
          RenamedKeys.applyToStaged(store, transaction);
          Sql.runScript(transaction, "jobs/match");
          Sql.runScript(transaction, "jobs/skip-rolled-up");
          boolean sums =
              transaction.createQuery(Sql.file("jobs/any-sums")).mapTo(boolean.class).one();
          if (sums) {
            Sql.runScript(transaction, "jobs/reconcile-sums");
          }
          outcome.set(
              transaction
                  .createQuery(Sql.file("jobs/count-staged"))
                  .map(
                      (row, unused) ->
                          new Outcome(
                              row.getLong("jobs"), row.getLong("added"), row.getLong("doubtful")))
                  .one());
          beforeMerging.accept(transaction);
          Sql.runScript(transaction, "jobs/merge");
          if (sums) {
            Sql.runScript(transaction, "jobs/drop-superseded");
          }
          Sql.runScript(transaction, "jobs/link");
          afterMerging.accept(transaction);
          InvoiceWriter.priceHiddenJobs(transaction);
          return transaction.createQuery(Sql.file("billing/changed-days")).mapTo(Long.class).list();
        });

    return requireNonNull(outcome.get());
  }

  @Override
  public void close() {
    workers.shutdownNow();
    try (handle) {
      staging.close();
    }
  }
}
