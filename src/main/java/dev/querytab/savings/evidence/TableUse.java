package dev.querytab.savings.evidence;

import org.jspecify.annotations.Nullable;

/**
 * A read of a table by a recent job, or a write by one or by a stream.
 *
 * @param name for a read, it may end in a wildcard
 * @param destination the table that a reader wrote
 * @param lookbackDays how far back the dates in a reader's text go
 * @param newRepeat whether the reader ended after the review, and is not its query's only run
 */
public record TableUse(
    String name,
    boolean writes,
    @Nullable String destination,
    @Nullable String fingerprint,
    @Nullable Long lookbackDays,
    boolean newRepeat) {}
