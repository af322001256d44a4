/**
 * What stored and streamed data costs, and which datasets should switch billing model.
 *
 * <p>{@link StorageAnalysis} reports the newest sizes, which {@link StorageHistory} loads and
 * {@link BillingModelAdvisor} judges. {@link StorageCosts} gives the cost of past days, from the
 * {@link StorageCharge}s that {@link ChargeQuery} has DuckDB sum.
 */
@NullMarked
package dev.querytab.analysis.storagecost;

import org.jspecify.annotations.NullMarked;
