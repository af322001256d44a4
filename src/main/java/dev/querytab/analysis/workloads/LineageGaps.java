package dev.querytab.analysis.workloads;

import dev.querytab.model.format.Formats;
import java.util.ArrayList;
import java.util.List;

/**
 * What the graph cannot show about one workload or table, from lineage-gaps.sql.
 *
 * @param unknownInputs whether a query of it, or upstream, came without the tables that it read
 * @param copiedInputs whether a copy job is on the way to it
 * @param anyInputs whether any arc leads to it
 * @param unknownWriters whether some workload came without the tables that it wrote
 * @param unknownReaders whether any other query came without the tables that it read
 * @param copiers whether any other job copied or extracted a table
 * @param strayRuns whether a job that feeds or reads the tables upstream may be a run of another
 *     workload than its own
 * @param feeders how many workloads are upstream
 * @param sources a few of the tables upstream that no job wrote
 * @param uncollected a few of their projects whose jobs are not collected
 */
public record LineageGaps(
    boolean unknownInputs,
    boolean copiedInputs,
    boolean anyInputs,
    boolean unknownWriters,
    boolean unknownReaders,
    boolean copiers,
    boolean strayRuns,
    long feeders,
    long sourceCount,
    List<String> sources,
    List<String> uncollected) {

  /** Why more may be upstream than was found. */
  List<String> hiddenFeeders() {
    List<String> reasons = new ArrayList<>();
    if (unknownInputs) {
      reasons.add("some jobs on the way came without the tables that they read");
    }
    if (copiedInputs) {
      reasons.add("a copy or extract job is on the way, and BigQuery does not name its source");
    }
    if (unknownWriters && (anyInputs || sourceCount > 0)) {
      reasons.add("some jobs came without the tables that they wrote");
    }
    if (!uncollected.isEmpty()) {
      reasons.add(
          "it draws on tables of " + Formats.some(uncollected) + ", whose jobs are not collected");
    }
    return reasons;
  }

  /** Why more may read the tables upstream than was found. */
  List<String> hiddenReaders() {
    List<String> reasons = new ArrayList<>();
    if (unknownReaders) {
      reasons.add("some jobs came without the tables that they read");
    }
    if (copiers) {
      reasons.add("copy and extract jobs do not name what they read");
    }
    return reasons;
  }
}
