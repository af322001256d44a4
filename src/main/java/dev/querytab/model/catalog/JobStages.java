package dev.querytab.model.catalog;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's query plan as it is read, before the store links it to the stored job.
 *
 * @param endedBy when the job ended, or else a time after that
 */
public record JobStages(
    @Nullable String project, String jobId, Instant endedBy, List<PlanStage> stages) {
  /** How many plans are taken from one collection, or from one week of a file. */
  public static final int MAX_AT_ONCE = 200;

  public static final int MAX_PER_FINGERPRINT = 2;
}
