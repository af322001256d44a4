package dev.querytab.model.catalog;

import java.time.YearMonth;

/** The time partitions of one table that begin in one month. */
public record PartitionMonth(
    YearMonth month, long partitions, long activeLogicalBytes, long longTermLogicalBytes) {}
