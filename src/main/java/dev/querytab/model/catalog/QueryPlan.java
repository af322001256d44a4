package dev.querytab.model.catalog;

import java.time.Instant;
import java.util.List;

/** The stages of one stored job, whose query has this fingerprint. */
public record QueryPlan(
    String jobId, String fingerprint, Instant endedAt, List<PlanStage> stages) {}
