package dev.querytab.model.facts;

import dev.querytab.model.time.Period;
import java.time.LocalDate;

/**
 * A dataset's billable storage on one day, in MiB-seconds: TABLE_STORAGE_USAGE_TIMELINE's
 * billable_*_usage columns, summed over its tables. Those of the model not in use are zero.
 *
 * @param day usage_date, which is in {@link Period#INVOICE_ZONE}
 * @param location as {@link Location#find} spells it
 * @param activePhysical with time travel and fail-safe
 */
public record StorageUsage(
    LocalDate day,
    String project,
    String location,
    String dataset,
    long activeLogical,
    long longTermLogical,
    long activePhysical,
    long longTermPhysical) {}
