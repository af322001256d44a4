/**
 * Why the bill changed, and where the month will end.
 *
 * <p>{@link PeriodComparison} sets a period against an earlier one, on the projects and times that
 * {@link ComparableScope} finds collected in both. {@link ChangeExplainer} splits the difference
 * into {@link SpendChange}s, from the figures in {@link ComparedRuns}; {@link ChangeDays} dates
 * them and {@link ChangeSentences} words them. For the forecast, {@link Forecaster} fits {@link
 * DailyCostModel}s, which make a {@link CostProjection}, and {@link MonthOutlook} adds that to the
 * month so far.
 */
@NullMarked
package dev.querytab.analysis.explain;

import org.jspecify.annotations.NullMarked;
