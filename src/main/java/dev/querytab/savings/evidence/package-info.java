/**
 * Gathers what the savings rules read, once for each review.
 *
 * <p>{@code RuleInputs} is the entry: it holds the costliest work of the last 30 days, the catalog
 * and the {@code StoredTable}s. On first use it also loads {@code TableAccess} (who read and wrote
 * each table), {@code UnexaminedWork} (what the cheaper work does to it), {@code ReadVisibility}
 * (whether we would have seen a read), {@code ParsedQueries} (what each query's SQL says) and
 * {@code RepeatedRuns} (which runs repeated an earlier one).
 */
@NullMarked
package dev.querytab.savings.evidence;

import org.jspecify.annotations.NullMarked;
