package dev.querytab.ingest.collect;

import com.google.common.collect.Range;
import dev.querytab.model.facts.Job;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * The finished jobs that the store has of a time that is being read again. They are most of what a
 * collection reads, and would cost as much to store again as new ones.
 */
record FinishedJobs(Map<Figures, Boolean> hasText) {
  static final FinishedJobs NONE = new FinishedJobs(Map.of());

  /** Any beyond this are simply stored again. */
  private static final int MAX_JOBS = 100_000;

  record Figures(
      @Nullable String project,
      String jobId,
      @Nullable Instant endedAt,
      @Nullable Long bytesBilled,
      @Nullable Long slotMs,
      @Nullable String reservation) {}

  record Stored(@Nested Figures figures, boolean hasText) {}

  static FinishedJobs of(Store store, CollectionSource source, Range<Instant> created) {
    Instant from = created.lowerEndpoint();
    Instant until = created.upperEndpoint();
    Map<Figures, Boolean> hasText = new HashMap<>();
    StoredFactsDao.read(
            store,
            dao -> dao.finishedJobs(source.onlyProject(), source.location(), from, until, MAX_JOBS))
        .forEach(job -> hasText.put(job.figures(), job.hasText()));
    return new FinishedJobs(hasText);
  }

  /** Whether the job is stored with the same figures, and with its text if it brings one. */
  boolean has(Job job) {
    Boolean storedText =
        hasText.get(
            new Figures(
                job.project(),
                job.id(),
                job.endedAt(),
                job.bytesBilled(),
                job.slotMs(),
                job.reservation()));
    return storedText != null && (storedText || job.query() == null);
  }
}
