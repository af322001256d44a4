package dev.querytab.spend;

import dev.querytab.usage.Coverage;
import dev.querytab.usage.Totals;
import java.time.LocalDate;

/** One day's spend, and how much of the day is in the store. */
public record DaySpend(LocalDate day, Coverage.Extent extent, Totals totals) {}
