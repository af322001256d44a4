/**
 * Finds the work that ran in the last 30 days, and estimates what a month of it costs. A piece of
 * work is all the runs of one query, or all the jobs without text that do the same thing.
 *
 * <p>{@code Last30Days} selects the usage, and {@code RecurringWorkFinder} groups it by piece of
 * work. The {@code RunHistory} of each decides which days are typical, which gives its {@code
 * RunRate}. A {@code RecurringWork} holds the usage on those days, and scales it to a month.
 */
@NullMarked
package dev.querytab.analysis.recurring;

import org.jspecify.annotations.NullMarked;
