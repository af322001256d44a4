package dev.querytab.analysis.workloads;

import dev.querytab.analysis.usage.Totals;
import java.util.List;

/**
 * A period's cost of the workloads that feed a workload or a table, directly or not.
 *
 * @param all its cost is null if it is unknown
 * @param exclusive the part that nothing else needs
 * @param atLeast whether more may feed it than is known
 * @param exclusiveAtMost whether readers that are not seen may need some of the exclusive part
 * @param notes why, in sentences
 */
public record UpstreamCost(
    Totals all, Totals exclusive, boolean atLeast, boolean exclusiveAtMost, List<String> notes) {}
