/**
 * How often BigQuery's result cache answered a query, what that saved, and why it missed.
 *
 * <p>{@link CacheAnalysis} sums the {@link SelectJobs} of a filter into a {@link CacheReport}. Each
 * job's {@link CacheMissReason} is worked out when the usage is loaded.
 */
@NullMarked
package dev.querytab.analysis.resultcache;

import org.jspecify.annotations.NullMarked;
