/**
 * Reviews the data for savings, keeps what users did about each finding, and measures what the
 * fixes saved.
 *
 * <p>{@code SavingsReviewer} makes a {@code RuleRun} when the data or the settings have moved,
 * keeps it as the {@code StoredReview}, and records its findings in the {@code FindingLog}. Users
 * change that log through {@code FindingActions}. Readers get a {@code SavingsReport}, which joins
 * the last run with the log into {@code OpenFinding}s and {@code LedgerLine}s.
 *
 * <p>Each run measures the fixes too. {@code FixDetection} finds the fixes that nobody marked done,
 * and the findings that came back. {@code SavingsAllocation} divides the spend among the fixes so
 * that none is counted twice, and a {@code SpendMeter} for each kind of spend compares the {@code
 * DailyCosts} before and after. An edit changes the fingerprint, so {@code MeasuredWork} takes in
 * the rest of the workload.
 */
@NullMarked
package dev.querytab.savings.tracking;

import org.jspecify.annotations.NullMarked;
