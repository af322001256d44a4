package dev.querytab.savings.tracking;

import com.google.common.collect.Collections2;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs by which a fix to one query is measured, so that an edit, which changes the fingerprint,
 * is no saving by itself.
 *
 * <p>A model, or any workload with one result, is measured whole. In a DAG or a dashboard, the
 * queries that went on as they were would only add noise, so only those that came or went with the
 * fixed one count. A query without such a workload is measured likewise, among its account's
 * queries on the same tables.
 *
 * @param fixed the query itself, in each home that it has
 * @param doubt why it cannot be measured; null if it can
 * @param newWorkload the key of one that may have taken its place
 */
record MeasuredWork(
    List<WorkHistory> fixed,
    Set<WorkHistory> all,
    @Nullable String doubt,
    @Nullable String newWorkload) {
  /** Work that costs under this fraction of the fixed work cannot move its saving by much. */
  private static final double NEGLIGIBLE = 0.1;

  /** With more of an account's queries going at once, the fall cannot be put down to any. */
  private static final int MAX_GOING_WITH_IT = 5;

  /** The fall in runs shows an edit even if the old text is still run now and then. */
  static MeasuredWork of(
      List<WorkHistory> fixed, @Nullable LocalDate fallInRuns, WorkHistories histories) {
    List<WorkHistory> beside = histories.beside(fixed);
    Set<WorkHistory> all = new HashSet<>(fixed);
    beside.stream().filter(WorkHistory::isInOneResultWorkload).forEach(all::add);
    List<LocalDate> changes =
        Stream.concat(
                Stream.ofNullable(fallInRuns),
                fixed.stream().filter(WorkHistory::stopped).map(WorkHistory::lastDay))
            .toList();
    if (changes.isEmpty()) {
      return new MeasuredWork(fixed, all, null, null);
    }
    LocalDate began = Collections.min(Lists.transform(fixed, WorkHistory::firstDay));
    LocalDate from = Comparators.max(began.plusDays(1), Collections.min(changes).minusWeeks(1));
    Range<LocalDate> near = Range.closed(from, Collections.max(changes).plusWeeks(1));
    boolean editedAgain =
        beside.stream()
            .anyMatch(work -> work.recurs() && work.stopped() && near.contains(work.firstDay()));
    Range<LocalDate> days = editedAgain ? Range.atLeast(from) : near;
    beside.stream().filter(work -> work.cameOrWent(days)).forEach(all::add);

    double negligible = NEGLIGIBLE * dailyCost(fixed);
    String newWorkload = null;
    if (all.stream().allMatch(WorkHistory::stopped)) {
      LocalDate end = Collections.max(Collections2.transform(all, WorkHistory::lastDay));
      newWorkload = histories.newWorkloadNear(fixed, end, negligible);
      // Its text may now differ on every run.
      beside.stream().filter(work -> !work.recurs()).forEach(all::add);
    }
    String doubt = null;
    if (histories.costliestLeftOut() > negligible) {
      doubt = "the review has no room for all the queries that may have replaced it";
    } else if (newWorkload != null) {
      doubt = "it has stopped, and new work may have taken its place";
    } else if (isCrowded(Sets.difference(all, Set.copyOf(fixed)), from, negligible)) {
      doubt =
          "it is known only by its SQL, and its account's other queries on the same tables changed too";
    }
    return new MeasuredWork(fixed, all, doubt, newWorkload);
  }

  static double dailyCost(Collection<WorkHistory> work) {
    return work.stream().mapToDouble(WorkHistory::roughDailyCost).sum();
  }

  /** Whether an account's queries came and went in a way that a few edits do not explain. */
  private static boolean isCrowded(Set<WorkHistory> others, LocalDate from, double negligible) {
    List<WorkHistory> went = new ArrayList<>();
    List<WorkHistory> came = new ArrayList<>();
    double oneOffsBefore = 0;
    for (WorkHistory work : Sets.filter(others, other -> other.account() != null)) {
      boolean older = work.firstDay().isBefore(from);
      if (!work.recurs()) {
        oneOffsBefore += older ? work.roughCost() / DailyCosts.FOUR_WEEKS : 0;
      } else if (older || !work.stopped()) {
        (older ? went : came).add(work);
      }
    }
    // The fixed query went too, and may have been split in two.
    return oneOffsBefore > negligible
        || (dailyCost(went) > negligible
            && (went.size() > MAX_GOING_WITH_IT || came.size() <= went.size()))
        || came.stream().filter(work -> work.roughDailyCost() > negligible).count()
            > went.size() + 2;
  }
}
