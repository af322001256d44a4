package dev.querytab.analysis.spend;

import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Totals;
import java.time.LocalDate;

/**
 * One day's spend, and how much of the day is in the store.
 *
 * @param anyJobs whether the day has any jobs at all, whether or not they pass the filter
 */
public record DaySpend(LocalDate day, Coverage.Extent extent, boolean anyJobs, Totals totals) {}
