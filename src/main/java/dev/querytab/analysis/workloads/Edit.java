package dev.querytab.analysis.workloads;

import java.time.Instant;
import java.util.List;

/**
 * A lasting change to the SQL that a workload runs in production.
 *
 * @param at the first run with the new SQL
 * @param removed the fingerprints that it stopped running
 * @param added those that it began to run
 */
public record Edit(Instant at, List<String> removed, List<String> added) {}
