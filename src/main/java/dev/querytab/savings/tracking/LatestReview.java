package dev.querytab.savings.tracking;

import java.util.function.BooleanSupplier;

/**
 * The last rule run that succeeded, which is what readers are shown.
 *
 * @param recorded whether the fixes that it noticed or undid are in the store
 * @param failed whether the latest attempt to replace it failed
 * @param outdated whether jobs, table sizes or the catalog have been stored since
 */
record LatestReview(RuleRun run, boolean recorded, boolean failed, BooleanSupplier outdated) {}
