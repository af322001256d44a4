package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;

import com.google.common.collect.Range;
import dev.querytab.model.workloads.WorkloadKey;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * When one piece of work ran in one home, over the whole period in which fixes are measured.
 *
 * @param id tells it from the others in this review
 * @param work its number in {@link WorkIds}; null for the one-off queries on some tables, together
 * @param account null if the workload outlives edits, which is then its home
 * @param workloadBegan the first day of that workload, or else of this work
 * @param stopped whether it has been silent for longer than it ever was, or for a week
 */
record WorkHistory(
    long id,
    @Nullable Long work,
    WorkloadKey workload,
    boolean production,
    @Nullable String account,
    boolean refresh,
    Set<String> tables,
    LocalDate workloadBegan,
    LocalDate firstDay,
    LocalDate lastDay,
    long days,
    boolean stopped,
    double roughCost) {

  /** Its workload in one environment, or else its account. */
  String home() {
    return account == null ? production + " " + workload.key() : account;
  }

  /** Tables that are not known may be any. */
  boolean sharesTableWith(WorkHistory other) {
    return tables.isEmpty() || other.tables.isEmpty() || !disjoint(tables, other.tables);
  }

  boolean mayContinue(WorkHistory earlier) {
    return workloadBegan.isAfter(earlier.firstDay)
        && (home().equals(earlier.home()) || sharesTableWith(earlier));
  }

  boolean recurs() {
    return work != null && days > 1;
  }

  boolean isInOneResultWorkload() {
    return account == null && workload.kind().hasOneResult();
  }

  boolean cameOrWent(Range<LocalDate> within) {
    return recurs() && (within.contains(firstDay) || (stopped && within.contains(lastDay)));
  }

  double roughDailyCost() {
    return roughCost / (ChronoUnit.DAYS.between(firstDay, lastDay) + 1);
  }
}
