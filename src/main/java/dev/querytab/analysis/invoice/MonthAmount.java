package dev.querytab.analysis.invoice;

import java.math.BigDecimal;

/** A month's figure. It is not whole if some of the month's days are missing from it. */
public record MonthAmount(BigDecimal amount, boolean whole) {}
