package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Finds the work that replaced fixed work. A fix usually changes the SQL, and so the fingerprint:
 * the old query stops, and a new one begins. Each new query is assigned to the one earlier query
 * that it is most like, whether that was fixed or not.
 */
final class SuccessorQueries {
  /** The halves of a split query both count if one has this fraction of the other's resemblance. */
  private static final double SPLIT_RESEMBLANCE = 0.9;

  /** Work that only moved to another account costs what it did, to within this fraction. */
  private static final double SAME_COST = 0.1;

  /** A replacement may be tried beside the original for this long. */
  private static final int TRIAL_DAYS = 14;

  /**
   * One piece of work that a fix applied to.
   *
   * @param handover the first day with data since the fix, or since the work stopped if that was
   *     later
   * @param stopped whether the work has stopped since the fix, or nearly so
   * @param latestStart the last day on which a successor on the same schedule would begin
   */
  record FixedWork(
      Fix fix, WorkHistory history, LocalDate handover, boolean stopped, LocalDate latestStart) {
    /**
     * Whether the other work is new enough to be a successor. Work that first shows in the same
     * week as the fixed work may be older than the data.
     */
    private boolean couldPrecede(WorkHistory other) {
      return !other.firstDay().isBefore(endedOn().minusDays(1))
          || (!other.firstDay().isBefore(earliestSuccessor())
              && other.firstDay().isAfter(history.firstDay().plusWeeks(1)));
    }

    private boolean beginsOnTime(WorkHistory other) {
      return !other.firstDay().isBefore(endedOn().minusDays(1))
          && !other.firstDay().isAfter(latestStart);
    }

    /** Whether the other work recurs, or is weekly work that has had time to run only once. */
    private boolean isContinuedBy(WorkHistory other) {
      return other.recurs() || (latestStart.isAfter(handover.plusDays(1)) && beginsOnTime(other));
    }

    private boolean mayHaveMovedTo(WorkHistory other) {
      double cost = history.roughDailyCost();
      return couldPrecede(other)
          && isContinuedBy(other)
          && (beginsOnTime(other) || Math.abs(other.roughDailyCost() - cost) <= SAME_COST * cost);
    }

    LocalDate earliestSuccessor() {
      return endedOn().minusDays(TRIAL_DAYS);
    }

    private LocalDate endedOn() {
      return Comparators.min(handover, history.lastDay().plusDays(1));
    }
  }

  /**
   * The new work that follows each fix.
   *
   * @param confirmed its replacements and the new work that feeds them, whose cost is deducted
   * @param doubtful work that may be a replacement or may be unrelated
   */
  record Successors(
      ListMultimap<Fix, WorkHistory> confirmed, ListMultimap<Fix, WorkHistory> doubtful) {
    static final Successors NONE =
        new Successors(ImmutableListMultimap.of(), ImmutableListMultimap.of());
  }

  private final WorkRelations relations;

  SuccessorQueries(WorkRelations relations) {
    this.relations = relations;
  }

  Successors of(List<FixedWork> fixedWork) {
    Map<WorkHistory, FixedWork> predecessors = new LinkedHashMap<>();
    Multimap<FixedWork, WorkHistory> possible = LinkedHashMultimap.create();
    // 1. Give each new piece of work to the fixed work that it most likely replaces.
    for (FixedWork fixed : fixedWork) {
      Set<String> own = fixed.fix.watched().keys();
      for (WorkHistory other :
          relations.related(
              fixed.history, next -> fixed.couldPrecede(next) && !own.contains(next.key()))) {
        if (replaces(fixed, other)) {
          predecessors.merge(
              other,
              fixed,
              BinaryOperator.maxBy(
                  Comparator.comparing((FixedWork rival) -> rival.beginsOnTime(other))
                      .thenComparing(FixedWork::history, relations.byLikelihoodOfEdit(other))));
        } else if (fixed.stopped && other.recurs()) {
          possible.put(fixed, other);
        }
      }
      if (fixed.stopped) {
        possible.putAll(fixed, relations.onNewTables(fixed.history, fixed::beginsOnTime));
        possible.putAll(fixed, relations.onSameTables(fixed.history, fixed::mayHaveMovedTo));
      }
    }

    // 2. Drop what more likely replaces work that had no fix.
    ListMultimap<FixedWork, WorkHistory> candidates = ArrayListMultimap.create();
    for (Map.Entry<WorkHistory, FixedWork> pair : predecessors.entrySet()) {
      if (!replacesAnother(pair.getKey(), pair.getValue(), predecessors.keySet())) {
        candidates.put(pair.getValue(), pair.getKey());
      }
    }

    // 3. Choose among the candidates, and add the work that feeds those chosen.
    Successors result = new Successors(ArrayListMultimap.create(), ArrayListMultimap.create());
    Set<WorkHistory> assigned = new HashSet<>(predecessors.keySet());
    Map<FixedWork, List<WorkHistory>> chosen = new LinkedHashMap<>();
    for (FixedWork fixed : fixedWork) {
      List<WorkHistory> successors = chooseSuccessors(fixed, candidates.get(fixed));
      chosen.put(fixed, successors);
      result.confirmed.putAll(fixed.fix, successors);
      feeders(fixed, successors)
          .filter(assigned::add)
          .forEach(feeder -> result.confirmed.put(fixed.fix, feeder));
    }

    // 4. Work that is still unassigned, and began while no successor ran, is doubtful.
    chosen.forEach(
        (fixed, successors) ->
            possible.get(fixed).stream()
                .filter(
                    other ->
                        !assigned.contains(other)
                            && beginsInGap(other, fixed, successors)
                            && !replacesAnother(other, fixed, predecessors.keySet()))
                .forEach(other -> result.doubtful.put(fixed.fix, other)));
    return result;
  }

  private boolean replaces(FixedWork fixed, WorkHistory other) {
    boolean alike = relations.resemblance(fixed.history, other) >= WorkRelations.MIN_RESEMBLANCE;
    boolean onSchedule = fixed.beginsOnTime(other) && fixed.isContinuedBy(other);
    return fixed.stopped ? alike || onSchedule : alike && onSchedule;
  }

  /** Whether new work began as other work stopped, and is more like that than the fixed work. */
  private boolean replacesAnother(
      WorkHistory history, FixedWork fixed, Set<WorkHistory> successors) {
    return relations
        .stoppedAtStartOf(history)
        .anyMatch(
            rival ->
                !successors.contains(rival)
                    && relations.byLikelihoodOfEdit(history).compare(rival, fixed.history) > 0);
  }

  /**
   * Chooses one successor at a time, the most alike first. A candidate that runs beside it is
   * unrelated work, unless the two are halves of a split query.
   */
  private List<WorkHistory> chooseSuccessors(FixedWork fixed, List<WorkHistory> candidates) {
    Map<WorkHistory, Double> resemblance =
        Maps.toMap(candidates, candidate -> relations.resemblance(fixed.history, candidate));
    List<WorkHistory> chosen = new ArrayList<>();
    List<WorkHistory> recurring = new ArrayList<>();
    for (WorkHistory candidate :
        candidates.stream()
            .sorted(
                Comparator.comparing(WorkHistory::recurs)
                    .thenComparing(resemblance::get)
                    .reversed())
            .toList()) {
      if (recurring.stream()
          .filter(candidate::overlaps)
          .allMatch(
              earlier ->
                  candidate.beganWith(earlier)
                      && requireNonNull(resemblance.get(candidate))
                          >= SPLIT_RESEMBLANCE * requireNonNull(resemblance.get(earlier)))) {
        chosen.add(candidate);
        if (candidate.recurs()) {
          recurring.add(candidate);
        }
      }
    }
    return chosen;
  }

  /** New work that writes what the successors read, or refreshes a view for the fixed work. */
  private Stream<WorkHistory> feeders(FixedWork fixed, List<WorkHistory> successors) {
    return Stream.concat(
            successors.stream()
                .flatMap(successor -> relations.newWriters(successor, fixed.history)),
            fixed.stopped ? Stream.of() : relations.refreshesOn(fixed.history))
        .filter(
            feeder ->
                fixed.couldPrecede(feeder)
                    && !feeder.firstDay().isAfter(fixed.latestStart.plusDays(TRIAL_DAYS))
                    && !fixed.fix.watched().keys().contains(feeder.key()));
  }

  private static boolean beginsInGap(
      WorkHistory other, FixedWork fixed, List<WorkHistory> successors) {
    List<WorkHistory> recurring = successors.stream().filter(WorkHistory::recurs).toList();
    LocalDate gapStart =
        recurring.stream().map(WorkHistory::lastDay).reduce(fixed.latestStart, Comparators::max);
    return recurring.stream().noneMatch(other::overlaps)
        && other.firstDay().isBefore(gapStart.plusDays(TRIAL_DAYS));
  }
}
