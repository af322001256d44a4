/**
 * Finds the work that ran in the last 30 days, and estimates what a month of it costs. A piece of
 * work is all the runs of one query, or all the jobs without text that do the same thing.
 *
 * <p>{@code Last30Days} selects the usage, and passes over it one piece of work at a time, by its
 * number in {@code WorkIds}. The {@code RunHistory} of each decides which days are typical, which
 * gives its {@code RunRate}. {@code RecurringWorkFinder} keeps the {@code CostliestWork}: each
 * {@code RecurringWork} holds the usage on its typical days, and scales it to a month.
 */
@NullMarked
package dev.querytab.analysis.recurring;

import org.jspecify.annotations.NullMarked;
