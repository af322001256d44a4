package dev.querytab.savings.tracking;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.querytab.analysis.recurring.RunRate;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs by which a fix is measured, so that an edit, which changes the fingerprint, is no saving
 * by itself.
 *
 * <p>A model, or any workload with one result, is measured whole. In a DAG or a dashboard, the
 * queries that went on as they were would only add their noise, so it is measured by the fixed
 * queries and by those that began or stopped with them. A query without such a workload is measured
 * likewise, among its account's queries on the same tables.
 *
 * @param fixed the part of it that the fix names
 * @param clear the part of it that is not in doubt
 * @param doubt why some of it cannot be measured; null if all can
 */
record MeasuredWork(
    Set<WorkHistory> all, Set<WorkHistory> fixed, Set<WorkHistory> clear, @Nullable Doubt doubt) {
  /**
   * @param newWork a workload that may have taken over
   */
  record Doubt(String reason, @Nullable String newWork) {}

  /** Work that costs under this fraction of the fixed work cannot move its saving by much. */
  private static final double NEGLIGIBLE = 0.1;

  /** With more queries of an account changing at once, the fall cannot be put down to any. */
  private static final int MAX_STOPPED_TOGETHER = 6;

  /**
   * @param fallInRuns the day from which some work ran clearly less often, if there is one
   */
  static MeasuredWork of(
      Set<String> keys,
      WorkHistories histories,
      LocalDate today,
      Function<List<WorkHistory>, @Nullable LocalDate> fallInRuns) {
    Set<WorkHistory> all = new HashSet<>();
    Set<WorkHistory> fixed = new HashSet<>();
    Doubt doubt = null;
    Set<WorkHistory> clear = new HashSet<>();
    for (String key : new TreeSet<>(keys)) {
      List<WorkHistory> own = histories.of(key);
      if (own.isEmpty()) {
        continue;
      }
      MeasuredWork one = new Search(own, histories, today).from(fallInRuns.apply(own));
      all.addAll(one.all);
      fixed.addAll(own);
      clear.addAll(one.clear);
      doubt = one.doubt == null ? doubt : one.doubt;
    }
    return new MeasuredWork(all, fixed, clear, doubt);
  }

  /** Whether enough is clear to give a figure for it, as for a table with many readers. */
  boolean isMostlyClear() {
    return doubt == null
        || 2 * dailyCost(Sets.intersection(fixed, clear).stream()) > dailyCost(fixed.stream());
  }

  private static double dailyCost(Stream<WorkHistory> histories) {
    return histories.mapToDouble(WorkHistory::roughDailyCost).sum();
  }

  private static boolean withinAWeek(LocalDate one, LocalDate other) {
    return Math.abs(one.toEpochDay() - other.toEpochDay()) <= RunRate.WEEK;
  }

  /** For one query, which has a history in each home. */
  private static final class Search {
    private final List<WorkHistory> own;
    private final WorkHistories histories;
    private final LocalDate today;
    private final LocalDate firstDay;
    private final double negligible;
    private final List<WorkHistory> beside;
    private final Set<WorkHistory> chosen;

    Search(List<WorkHistory> own, WorkHistories histories, LocalDate today) {
      this.own = own;
      this.histories = histories;
      this.today = today;
      firstDay = own.stream().map(WorkHistory::firstDay).reduce(today, Comparators::min);
      negligible = NEGLIGIBLE * dailyCost(own.stream());
      beside =
          own.stream().flatMap(history -> histories.beside(history).stream()).distinct().toList();
      chosen = new HashSet<>(own);
    }

    MeasuredWork from(@Nullable LocalDate fallInRuns) {
      // The old text may still be run now and then, long after the edit.
      Stream.ofNullable(fallInRuns).forEach(this::addWhatBeganNear);
      own.forEach(this::addWhatFollowed);
      boolean edited = chosen.size() > own.size();
      beside.stream().filter(WorkHistory::isInOneResultWorkload).forEach(chosen::add);
      boolean stopped = chosen.stream().allMatch(history -> history.hasStoppedBy(today));
      Doubt doubt = stopped ? takenOver() : null;
      if (stopped) {
        // Its text may now differ on every run.
        beside.stream().filter(history -> !history.recurs()).forEach(chosen::add);
      }
      if ((edited || stopped || fallInRuns != null) && histories.costliestLeftOut() > negligible) {
        doubt =
            new Doubt("the review has no room for all the queries that may have replaced it", null);
      } else if (doubt == null && isCrowded()) {
        doubt =
            new Doubt(
                "it is known only by its SQL, and its account's other queries on the same tables changed too",
                null);
      }
      return new MeasuredWork(chosen, Set.copyOf(own), doubt == null ? chosen : Set.of(), doubt);
    }

    private void addWhatFollowed(WorkHistory history) {
      boolean stopped = history.hasStoppedBy(today);
      add(
          other ->
              withinAWeek(other.firstDay(), history.lastDay())
                  && other.firstDay().isAfter(stopped ? history.firstDay() : history.lastDay()));
    }

    private void addWhatBeganNear(LocalDate day) {
      add(other -> withinAWeek(other.firstDay(), day) && other.firstDay().isAfter(firstDay));
    }

    /** A new query may be an edit of any that stopped then, so those are measured too. */
    private void add(Predicate<WorkHistory> began) {
      for (WorkHistory next : beside) {
        if (next.recurs()
            && !next.isInOneResultWorkload()
            && began.test(next)
            && chosen.add(next)) {
          addWhatFollowed(next);
          for (WorkHistory other : beside) {
            if (other.recurs()
                && other.hasStoppedBy(today)
                && other.firstDay().isBefore(next.firstDay())
                && withinAWeek(other.lastDay(), next.firstDay())
                && chosen.add(other)) {
              addWhatFollowed(other);
            }
          }
        }
      }
    }

    /**
     * Work that stops may only have moved: to other tables, to another account, or to a new name.
     */
    private @Nullable Doubt takenOver() {
      LocalDate end = chosen.stream().map(WorkHistory::lastDay).reduce(firstDay, Comparators::max);
      return histories.all().stream()
          .filter(
              other ->
                  withinAWeek(other.workloadBegan(), end)
                      && other.workloadBegan().isAfter(firstDay)
                      && other.days() > 1
                      && other.production()
                      && !other.hasStoppedBy(today)
                      && !beside.contains(other))
          .filter(
              other ->
                  own.stream()
                      .anyMatch(
                          history ->
                              history.home().equals(other.home())
                                  || history.sharesTableWith(other)))
          .max(
              Comparator.comparingDouble(WorkHistory::roughDailyCost)
                  .thenComparingLong(WorkHistory::id))
          .filter(other -> other.roughDailyCost() > negligible)
          .map(
              other ->
                  new Doubt(
                      "it has stopped, and new work may have taken its place",
                      other.workload().key()))
          .orElse(null);
    }

    /** Whether an account's queries came and went in a way that a few edits do not explain. */
    private boolean isCrowded() {
      List<WorkHistory> others =
          chosen.stream()
              .filter(history -> history.account() != null && !own.contains(history))
              .toList();
      LocalDate ownEnd = own.stream().map(WorkHistory::lastDay).reduce(firstDay, Comparators::max);
      double oneOffsBefore =
          others.stream()
              .filter(other -> !other.recurs() && other.firstDay().isBefore(ownEnd.minusWeeks(1)))
              .mapToDouble(
                  other ->
                      other.roughCost()
                          / Math.max(
                              DailyCosts.FOUR_WEEKS, ChronoUnit.DAYS.between(firstDay, today)))
              .sum();
      List<WorkHistory> old =
          others.stream()
              .filter(
                  other ->
                      other.recurs()
                          && other.hasStoppedBy(today)
                          && other.firstDay().isBefore(ownEnd.minusWeeks(1)))
              .toList();
      List<WorkHistory> running =
          others.stream().filter(other -> other.recurs() && !other.hasStoppedBy(today)).toList();
      int stopped = old.size() + 1;
      return oneOffsBefore > negligible
          || (dailyCost(old.stream()) > negligible
              && (stopped > MAX_STOPPED_TOGETHER || running.size() < stopped))
          // One query may be split in two.
          || running.stream().filter(other -> other.roughDailyCost() > negligible).count()
              > stopped + 1;
    }
  }
}
