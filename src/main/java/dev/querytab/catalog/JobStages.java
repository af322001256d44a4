package dev.querytab.catalog;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan on its way into the store, which knows the rest about its job.
 *
 * @param endedBy when the job ended, or else a time after that
 */
public record JobStages(
    @Nullable String project, String jobId, Instant endedBy, List<Stage> stages) {}
