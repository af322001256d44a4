package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.querytab.analysis.explain.DailyWork.Figure;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.workloads.Versions;
import dev.querytab.model.filter.Dimension;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the workloads to which something happened: they began, stopped, were edited or moved. */
record EventFinder(ComparedDays days, WorkloadFacts facts, double leastAmount) {
  private static final Dimension WORKLOAD = Dimension.Kind.WORKLOAD.dimension();

  /** Looking for edits reads all of a workload's history. */
  private static final int MAX_EDITED = 12;

  /** An edit that chance could mimic is a cause only if it changed a run's cost this much. */
  private static final double CLEAR_EDIT = 1.25;

  private static final int MIN_BUNDLE = 4;

  /** Each takes the whole of its workload's change. Those of the kind OTHER cannot be compared. */
  List<Story> find(List<WorkCell> cells) {
    Map<String, List<WorkCell>> workloads =
        new TreeMap<>(
            Maps.filterValues(WorkCell.byWorkload(cells), own -> size(own) > leastAmount / 10));
    Map<String, DailyWork> daily =
        Maps.toMap(
            workloads.keySet(), key -> WorkCell.daily(requireNonNull(workloads.get(key)), days));
    facts.lookUpLives(
        Maps.filterEntries(
                daily,
                work ->
                    mayBeNew(requireNonNull(workloads.get(work.getKey())), work.getValue())
                        || work.getValue().hasStopped())
            .keySet());
    facts.lookUpEdits(
        workloads.keySet().stream()
            .filter(
                key ->
                    Versions.canBeEdited(key)
                        && size(requireNonNull(workloads.get(key))) > leastAmount / 3)
            .filter(key -> mayBeEdited(requireNonNull(daily.get(key))))
            .sorted(Comparator.comparingDouble(key -> -size(requireNonNull(workloads.get(key)))))
            .limit(MAX_EDITED)
            .collect(
                Collectors.toMap(
                    key -> key, key -> change(requireNonNull(workloads.get(key))) > 0 ? 1 : -1)));
    List<Story> stories = new ArrayList<>();
    workloads.forEach(
        (key, own) ->
            Optional.ofNullable(eventOf(key, own, requireNonNull(daily.get(key))))
                .ifPresent(stories::add));
    return bundled(stories);
  }

  private boolean mayBeNew(List<WorkCell> cells, DailyWork work) {
    // A BI tool's queries on a table that is seldom read come and go.
    boolean established =
        cells.get(0).isOneJob() || work.daysRun() >= 3 || work.later(Figure.JOBS) >= 10;
    return established
        && (work.firstDay() > days.firstEarlier()
            || cells.stream().allMatch(cell -> cell.earlierInProduction.isEmpty()));
  }

  /** An edit changes which queries run, so it shows as volume. */
  private static boolean mayBeEdited(DailyWork work) {
    Effect volume = work.volume();
    return volume.standsOut() || Math.abs(volume.amount()) > volume.base() / 10;
  }

  private @Nullable Story eventOf(String key, List<WorkCell> cells, DailyWork work) {
    double delta = work.later(Figure.COST) - work.earlier(Figure.COST);
    if (PeriodComparison.differ(
        share(cells, cell -> cell.earlier, BillingClass::unpriced),
        share(cells, cell -> cell.later, BillingClass::unpriced))) {
      return Story.whole(WORKLOAD, key, Cause.Kind.OTHER, -1, cells);
    }
    if (key.equals(JobGroup.IDLE)) {
      return work.volume().standsOut()
          ? Story.whole(
              WORKLOAD, key, Cause.Kind.PRICE, work.volumeStep((int) Math.signum(delta)), cells)
          : null;
    }
    WorkloadFacts.Life life = facts.life(key);
    if (life != null
        && delta > 0
        && mayBeNew(cells, work)
        && days.indexOf(life.first()) > days.firstEarlier()
        && wasWatched(days.indexOf(life.first()))) {
      return Story.whole(WORKLOAD, key, Cause.Kind.NEW, days.indexOf(life.first()), cells);
    }
    if (life != null
        && delta < 0
        && work.hasStopped()
        && hasEnded(work, days.indexOf(life.last()))) {
      return Story.whole(WORKLOAD, key, Cause.Kind.STOPPED, days.indexOf(life.last()) + 1, cells);
    }
    if (hasMoved(cells) && Math.abs(delta) > work.earlier(Figure.COST) / 50) {
      return Story.whole(
          WORKLOAD, key, Cause.Kind.PRICE, work.weightStep((int) Math.signum(delta)), cells);
    }
    WorkloadFacts.Change edit = facts.edit(key);
    if (edit != null
        && (work.volume().standsOut() || Math.max(edit.ratio(), 1 / edit.ratio()) >= CLEAR_EDIT)) {
      // Trying the edit in CI may have cost more than running it has so far.
      double inProduction =
          WorkCell.sum(cells, cell -> cell.laterInProduction, JobSums::roughCost)
              - WorkCell.sum(cells, cell -> cell.earlierInProduction, JobSums::roughCost);
      if (edit.amount() / inProduction >= 0.5 && inProduction / delta >= 0.2) {
        return Story.whole(
            WORKLOAD, key, Cause.Kind.EDITED, days.indexOf(edit.after().firstSeen()), cells);
      }
    }
    return null;
  }

  /** Its last job may lie outside the filter, or in a time that is not compared. */
  private static boolean hasEnded(DailyWork work, int lastDay) {
    long silence = work.daysAfter(lastDay);
    boolean ranDaily =
        work.daysRun() >= 7 && work.daysRun() == work.lastDay() - work.firstDay() + 1;
    return silence > 0 && (work.volume().standsOut() || (ranDaily && silence >= 3));
  }

  /** What first ran on the first day of the data may have been running for years. */
  private boolean wasWatched(int firstDay) {
    return IntStream.range(0, firstDay).anyMatch(days::isWhole);
  }

  /** Into or out of a reservation. */
  private static boolean hasMoved(List<WorkCell> cells) {
    double was = share(cells, cell -> executed(cell.earlierInProduction), BillingClass::reserved);
    double is = share(cells, cell -> executed(cell.laterInProduction), BillingClass::reserved);
    boolean wasOrIsAllOneWay = was % 1 == 0 || is % 1 == 0;
    if (!cells.get(0).isOneJob()) {
      // A BI tool's few queries on a table may come from any project.
      double fewest =
          Math.min(
              WorkCell.sum(cells, cell -> executed(cell.earlier), sums -> (double) sums.jobs()),
              WorkCell.sum(cells, cell -> executed(cell.later), sums -> (double) sums.jobs()));
      return fewest >= 20 && Math.abs(is - was) > (wasOrIsAllOneWay ? 0.1 : 0.5);
    }
    return Math.abs(is - was) > (wasOrIsAllOneWay ? 0.02 : 0.25);
  }

  /** As opposed to out of a reservation. */
  static boolean movedIn(Collection<WorkCell> cells) {
    return share(cells, cell -> executed(cell.laterInProduction), BillingClass::reserved)
        > share(cells, cell -> executed(cell.earlierInProduction), BillingClass::reserved);
  }

  private static List<JobSums> executed(List<JobSums> all) {
    return all.stream()
        .filter(sums -> WorkCells.isExecuted(sums.billing()) && sums.roughCost() > 0)
        .toList();
  }

  /** NaN without jobs. */
  static double share(
      Collection<WorkCell> cells,
      Function<WorkCell, List<JobSums>> period,
      Predicate<BillingClass> which) {
    return WorkCell.sum(
            cells, period, sums -> which.test(sums.billing()) ? (double) sums.jobs() : 0)
        / WorkCell.sum(cells, period, sums -> (double) sums.jobs());
  }

  private static double size(List<WorkCell> cells) {
    return Math.abs(change(cells));
  }

  private static double change(List<WorkCell> cells) {
    return cells.stream().mapToDouble(cell -> cell.delta.doubleValue()).sum();
  }

  /**
   * The same thing happening to many of a tool's workloads is one story, without any that dwarfs
   * the rest.
   */
  private List<Story> bundled(List<Story> stories) {
    List<Story> told = new ArrayList<>();
    Multimaps.index(
            stories,
            story ->
                Arrays.asList(
                    story.cells().iterator().next().tool,
                    story.kind(),
                    story.kind() == Cause.Kind.EDITED ? story.day() : 0,
                    story.kind() == Cause.Kind.PRICE && movedIn(story.cells())))
        .asMap()
        .values()
        .forEach(
            alike -> {
              Deque<Story> rest =
                  alike.stream()
                      .sorted(Comparator.comparingDouble(story -> -story.size()))
                      .collect(Collectors.toCollection(ArrayDeque::new));
              while (!rest.isEmpty()
                  && (rest.size() < MIN_BUNDLE
                      || 2 * rest.getFirst().size()
                          > rest.stream().mapToDouble(Story::size).sum())) {
                told.add(rest.removeFirst());
              }
              String tool = rest.isEmpty() ? null : rest.getFirst().cells().iterator().next().tool;
              if (tool == null) {
                told.addAll(rest);
                return;
              }
              Map<WorkCell, BigDecimal> amounts = new LinkedHashMap<>();
              rest.forEach(story -> amounts.putAll(story.amounts()));
              Story largest = rest.getFirst();
              int day =
                  rest.stream().allMatch(story -> story.day() == largest.day())
                      ? largest.day()
                      : -1;
              told.add(
                  new Story(
                      Dimension.Kind.TOOL.dimension(),
                      tool,
                      largest.kind(),
                      Story.Measure.WHOLE,
                      day,
                      null,
                      amounts,
                      List.copyOf(rest)));
            });
    return told;
  }
}
