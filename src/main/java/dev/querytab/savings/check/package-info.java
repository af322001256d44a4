/**
 * Checks SQL before it is run.
 *
 * <p>{@code SqlChecker} runs the SQL rules with the layouts in {@code KnownTables}, prices a dry
 * run, and looks up what the query has cost so far. {@code KnownCost} uses those figures to decide
 * which remarks are worth acting on, and a {@code CheckResult} holds it all.
 */
@NullMarked
package dev.querytab.savings.check;

import org.jspecify.annotations.NullMarked;
