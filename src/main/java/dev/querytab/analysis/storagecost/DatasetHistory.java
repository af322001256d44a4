package dev.querytab.analysis.storagecost;

import java.time.LocalDate;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * A dataset's newest snapshot, and what its recent ones show.
 *
 * @param losses in how many of them the other billing model would have cost more
 * @param switchedOn the first under its present model, if an earlier one had the other
 */
record DatasetHistory(
    @Nested DatasetDay now,
    long snapshots,
    LocalDate firstDay,
    long losses,
    @Nullable LocalDate switchedOn) {}
