package dev.querytab.analysis.spend;

import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Totals;
import java.time.LocalDate;

/** One day's spend and coverage. anyJobs counts jobs whether or not they pass the filter. */
public record DaySpend(LocalDate day, Coverage.Extent extent, boolean anyJobs, Totals totals) {}
