package dev.querytab.model.catalog;

import org.jspecify.annotations.Nullable;

/**
 * One stage of a job's plan. Null means that the source did not say.
 *
 * @param name such as "S04: Join+"
 * @param meanWorkerMs the time that the average worker spent computing
 * @param slowestWorkerMs the time that the slowest worker spent computing
 */
public record PlanStage(
    String name,
    @Nullable Long slotMs,
    @Nullable Long recordsRead,
    @Nullable Long recordsWritten,
    @Nullable Long shuffledBytes,
    @Nullable Long spilledBytes,
    @Nullable Long meanWorkerMs,
    @Nullable Long slowestWorkerMs) {}
