package dev.querytab.catalog;

import java.time.Instant;
import java.util.List;

/** The stages of one stored job, whose query has this fingerprint. */
public record Plan(String jobId, String fingerprint, Instant endedAt, List<Stage> stages) {}
