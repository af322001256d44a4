package dev.querytab.ingest.collect;

import org.jspecify.annotations.Nullable;

/**
 * A project that was asked for the SQL text of jobs that came without it.
 *
 * @param refused whether the account may not list its jobs
 * @param problem null if the last attempt worked
 */
public record TextSource(
    String project, String location, boolean refused, @Nullable String problem) {}
