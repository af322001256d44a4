package dev.querytab.savings.evidence;

import org.jspecify.annotations.Nullable;

/**
 * A read of a table by a recent job, or a write by one or by a stream.
 *
 * @param name for a read, it may end in a wildcard
 * @param destination the table that a reader wrote
 * @param lookbackDays how far back the dates in a reader's text go
 * @param newRepeat whether the reader is new since the review, and is not its query's only run
 * @param blocksRename whether it is a stream, or the refresh of a materialized view
 */
public record TableUse(
    String name,
    boolean writes,
    @Nullable String destination,
    @Nullable String fingerprint,
    @Nullable Long lookbackDays,
    boolean newRepeat,
    boolean blocksRename) {}
