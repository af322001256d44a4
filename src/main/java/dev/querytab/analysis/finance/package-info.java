/**
 * The figures of the monthly review.
 *
 * <p>{@link BillHistory} sums thirteen {@link MonthlyBill}s. From them come each {@link BudgetUse},
 * the {@link MonthChange} and the {@link YearProjection}.
 */
@NullMarked
package dev.querytab.analysis.finance;

import org.jspecify.annotations.NullMarked;
