package dev.querytab.savings.tracking;

import java.util.function.BooleanSupplier;

/**
 * The last good assessment, as the books keep it.
 *
 * @param recorded whether the fixes that it noticed or undid are in the store
 * @param failed whether the latest attempt to replace it failed
 * @param outdated whether facts have been stored since
 */
record LatestReview(
    RuleRun assessment, boolean recorded, boolean failed, BooleanSupplier outdated) {}
