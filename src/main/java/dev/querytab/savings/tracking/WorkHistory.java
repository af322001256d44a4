package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;

import dev.querytab.analysis.recurring.RunRate;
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
 * @param longestGap in days, from one day with runs to the next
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
    long longestGap,
    double roughCost) {

  /** Its workload in one environment, or else its account. */
  String home() {
    return account == null ? production + " " + workload.key() : account;
  }

  /** Tables that are not known may be any. */
  boolean sharesTableWith(WorkHistory other) {
    return tables.isEmpty() || other.tables.isEmpty() || !disjoint(tables, other.tables);
  }

  boolean recurs() {
    return work != null && days > 1;
  }

  boolean isInOneResultWorkload() {
    return account == null && workload.kind().hasOneResult();
  }

  boolean hasStoppedBy(LocalDate today) {
    return lastDay.plusDays(Math.min(RunRate.WEEK, Math.max(1, longestGap))).isBefore(today);
  }

  double roughDailyCost() {
    return roughCost / (ChronoUnit.DAYS.between(firstDay, lastDay) + 1);
  }
}
