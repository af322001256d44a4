package dev.querytab.analysis.recurring;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobGroups;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.workloads.WorkloadKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link CostliestWork} in two passes. The first gives every piece of work its run rate,
 * and keeps only the costliest. The second reads their job groups. Each instance serves one call.
 */
final class RecurringWorkFinder {
  /** One piece of work may take up this fraction of the job groups. */
  private static final double MAX_SHARE_OF_GROUPS = 0.25;

  /** A workload runs much of a query if it has this fraction of the runs of the one with most. */
  private static final double MAIN_SHARE = 0.3;

  private static final Dimension WORKLOAD = Dimension.Kind.WORKLOAD.dimension();

  private record Candidate(long id, RunRate runRate, double roughMonthly) {}

  private record Counted(Candidate candidate, RecurringWork.Part part) {
    Counted plus(Counted other) {
      return new Counted(
          candidate,
          new RecurringWork.Part(
              part.group(), part.sums().plus(other.part.sums()), part.days() | other.part.days()));
    }
  }

  private static final Comparator<Candidate> BY_COST =
      Comparator.comparingDouble(Candidate::roughMonthly).thenComparingLong(Candidate::id);

  private final Last30Days month;
  private final CostliestWork.Limits limits;
  private final WorkIds ids;
  private final Usage jobs;
  private final Queue<Candidate> recurring = new PriorityQueue<>(BY_COST);
  private final Queue<Candidate> others = new PriorityQueue<>(BY_COST);
  private double roughMonthly;
  private boolean anyUnpriced;
  private long pieces;
  private long recurringPieces;

  RecurringWorkFinder(Last30Days month, CostliestWork.Limits limits) {
    this.month = month;
    this.limits = limits;
    this.ids = new WorkIds(month.session());
    this.jobs = WorkIds.jobsOf(month.usage());
  }

  CostliestWork find() {
    RecentEdits edits = new RecentEdits(month);
    month.forEachWork("true", runs -> consider(edits.apply(runs)));
    Map<Long, Candidate> chosen =
        withinGroupLimit(
            Stream.of(recurring, others)
                .flatMap(queue -> queue.stream().sorted(BY_COST.reversed()))
                .toList());
    List<RecurringWork> work = chosen.isEmpty() ? List.of() : read(chosen);
    return new CostliestWork(
        work,
        roughMonthly,
        anyUnpriced,
        pieces - work.size(),
        recurringPieces - work.stream().filter(RecurringWork::recurs).count(),
        jobs.whereNot(ids.among(chosen.keySet())));
  }

  private void consider(WorkRuns runs) {
    if (runs.hasStopped()) {
      return;
    }
    Candidate candidate = new Candidate(runs.id(), runs.runRate(), runs.roughMonthly());
    boolean recurs = runs.runRate().recurring();
    roughMonthly += candidate.roughMonthly;
    anyUnpriced |= runs.isRegularlyUnpriced();
    pieces++;
    recurringPieces += recurs ? 1 : 0;
    Queue<Candidate> costliest = recurs ? recurring : others;
    costliest.add(candidate);
    if (costliest.size() > (recurs ? limits.recurring() : limits.others())) {
      costliest.remove();
    }
  }

  /** A query has a group for each account and set of tables, so may have one for each run. */
  private Map<Long, Candidate> withinGroupLimit(List<Candidate> ranked) {
    Map<Long, Long> groups = new HashMap<>();
    if (jobs.total().jobs() > limits.groups() * MAX_SHARE_OF_GROUPS) {
      month
          .session()
          .forEachRow(
              "SELECT %s, count(DISTINCT %s) FROM %s GROUP BY ALL"
                  .formatted(
                      ids.key().sql(),
                      JobGroups.key(month.session()).sql(),
                      jobs.where(ids.among(ranked.stream().map(Candidate::id).toList())).sql()),
              row -> groups.put(row.number(0), row.number(1)));
    }
    Map<Long, Candidate> chosen = new HashMap<>();
    long room = limits.groups();
    for (Candidate candidate : ranked) {
      long needed = groups.getOrDefault(candidate.id, 0L);
      if (needed <= room && needed <= limits.groups() * MAX_SHARE_OF_GROUPS) {
        chosen.put(candidate.id, candidate);
        room -= needed;
      }
    }
    return chosen;
  }

  private List<RecurringWork> read(Map<Long, Candidate> chosen) {
    Usage usage = jobs.where(ids.among(chosen.keySet()));
    JobGroups groups = usage.groups();
    Key<Integer> dayKey = usage.key(quarter -> RunRate.dayBit(quarter, month.end()));
    Key<Boolean> inProduction = Key.flag(WorkIds.IN_PRODUCTION);
    IdentityHashMap<JobGroup, Counted> counted = new IdentityHashMap<>();
    Set<Long> productionWork = new HashSet<>();
    Set<String> productionWorkloads = new HashSet<>();
    groups.forEachCell(
        (cell, some) -> {
          Candidate candidate = requireNonNull(chosen.get(cell.get(ids.key())));
          int day = cell.get(dayKey);
          if ((candidate.runRate.countedDays() & day) != 0) {
            RecurringWork.Part part = new RecurringWork.Part(some.group(), some.sums(), day);
            counted.merge(some.group(), new Counted(candidate, part), Counted::plus);
            if (cell.get(inProduction)) {
              productionWork.add(candidate.id);
              productionWorkloads.add(some.group().workload());
            }
          }
        },
        ids.key(),
        dayKey,
        inProduction);
    // In the groups' fixed order, so that the one which names the work is not whichever ran first.
    ListMultimap<Candidate, RecurringWork.Part> parts = ArrayListMultimap.create();
    for (JobGroup group : groups.groups()) {
      Counted some = counted.get(group);
      if (some != null) {
        parts.put(some.candidate, some.part);
      }
    }
    Map<Candidate, WorkloadKey> workloads =
        Maps.toMap(parts.keySet(), candidate -> mainWorkload(parts.get(candidate)));
    month
        .session()
        .names()
        .lookUp(
            WORKLOAD,
            workloads.values().stream()
                .filter(workload -> workload.kind().outlivesEdits())
                .map(WorkloadKey::key)
                .distinct()
                .toList());
    List<Map.Entry<Double, RecurringWork>> ranked = new ArrayList<>();
    for (Candidate candidate : parts.keySet()) {
      JobGroup sample = parts.get(candidate).get(0).group();
      String fingerprint = RecurringWork.fingerprintOf(sample);
      WorkloadKey workload = requireNonNull(workloads.get(candidate));
      RecurringWork work =
          new RecurringWork(
              RecurringWork.keyOf(sample),
              fingerprint,
              name(fingerprint, sample, workload),
              workload,
              !productionWork.contains(candidate.id)
                  && productionWorkloads.contains(workload.key()),
              candidate.runRate,
              List.copyOf(parts.get(candidate)),
              month.session().pricing());
      ranked.add(Map.entry(-work.roughMonthly(), work));
    }
    return ranked.stream()
        .sorted(
            Map.Entry.<Double, RecurringWork>comparingByKey()
                .thenComparing(entry -> entry.getValue().key()))
        .map(Map.Entry::getValue)
        .toList();
  }

  /**
   * Of those that have lately run much of it, the first by name, so that two which run it alike do
   * not take turns.
   */
  private static WorkloadKey mainWorkload(List<RecurringWork.Part> parts) {
    long newest =
        parts.stream().mapToInt(part -> Integer.lowestOneBit(part.days())).min().orElseThrow();
    Map<String, Long> runs =
        parts.stream()
            .filter(part -> Integer.lowestOneBit(part.days()) <= newest << RunRate.WEEK)
            .collect(
                Collectors.toMap(
                    part -> part.group().workload(), part -> part.sums().jobs(), Long::sum));
    long most = Collections.max(runs.values());
    return Maps.filterValues(runs, count -> count >= MAIN_SHARE * most).keySet().stream()
        .map(WorkloadKey::parse)
        .min(
            Comparator.comparing((WorkloadKey workload) -> !workload.kind().outlivesEdits())
                .thenComparing(WorkloadKey::key))
        .orElseThrow();
  }

  private String name(@Nullable String fingerprint, JobGroup sample, WorkloadKey workload) {
    if (fingerprint != null) {
      String query = requireNonNull(sample.query()).name();
      return workload.kind().outlivesEdits()
          ? (workload.kind().hasOneResult() ? "" : query + " in ")
              + month.session().names().of(WORKLOAD, workload.key())
          : query;
    }
    String kind =
        sample.isViewRefresh()
            ? "Refreshes"
            : "LOAD".equals(sample.billing().facts().jobType()) ? "Loads" : "Jobs without text";
    return kind + (sample.destination() == null ? "" : " into " + sample.destination());
  }
}
