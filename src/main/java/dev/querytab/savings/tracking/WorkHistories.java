package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Range;
import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.WorkIds;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.store.ResultRow;
import dev.querytab.store.Sql;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the {@link WorkHistory} of the work that fixes name, and of the work around it. */
final class WorkHistories {
  /** How many histories are read beside the watched ones. */
  static final int LIMIT = 30_000;

  /** One kind of some work's jobs, on one day of the period, counted from 0. */
  record DaySums(int day, List<Condition> place, JobSums sums) {}

  private final Usage jobs;
  private final Key<Long> id;
  private final Key<Integer> day;
  private final ListMultimap<String, WorkHistory> byKey = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> byHome = ArrayListMultimap.create();
  private final double costliestLeftOut;
  private final Map<Long, List<DaySums>> sums = new HashMap<>();

  /** The keys are as in {@link RecurringWork#keyOf}. */
  WorkHistories(ReadSession session, Period period, Set<String> keys, int limit) {
    WorkIds ids = new WorkIds(session);
    Map<Long, String> keysById = ids.of(keys);
    String watched = ids.among(keysById.keySet());
    String work = "if(one_off AND NOT %s, NULL, %s)".formatted(watched, ids.key().sql());
    String account =
        "if(%s, NULL, coalesce(%s, ''))"
            .formatted(WorkIds.OUTLIVES_EDITS, session.sql().of(Dimension.Kind.USER.dimension()));
    jobs = WorkIds.jobsOf(session.select(Filter.all(period)));
    day = jobs.key(TimeBuckets.days(period)::indexOf);
    id =
        Key.number(
            "hash(coalesce(%s, tables_hash), coalesce(%s, workload), %s) >> 1"
                .formatted(work, account, WorkIds.IN_PRODUCTION));
    int today = (int) ChronoUnit.DAYS.between(period.from(), session.newestDay());
    String rows =
        "(SELECT entry, cost, workload, %s AS id, %s AS work, %s AS account, %s AS watched, %s AS day, %s AS production, tool IS NOT DISTINCT FROM %s AS refresh FROM %s)"
            .formatted(
                id.sql(),
                work,
                account,
                watched,
                day.sql(),
                WorkIds.IN_PRODUCTION,
                Sql.literal(JobGroup.VIEW_REFRESH),
                jobs.sql());
    Map<String, String> filling =
        Map.of("<rows>", rows, "<today>", "" + today, "<limit>", "" + limit);
    List<WorkHistory> others = new ArrayList<>();
    session.forEachRow(
        Sql.filled("savings/tracking/histories", filling),
        row -> {
          WorkHistory history = read(row, period.from());
          byHome.put(history.home(), history);
          String key = keysById.get(history.work());
          if (key != null) {
            byKey.put(key, history);
          } else {
            others.add(history);
          }
        });
    costliestLeftOut = others.size() < limit ? 0 : others.get(limit - 1).roughDailyCost();
    readDays(byKey.values());
  }

  /** Of the watched work. What runs in production is judged without its runs elsewhere. */
  List<WorkHistory> of(String key) {
    List<WorkHistory> production = byKey.get(key).stream().filter(WorkHistory::production).toList();
    return production.isEmpty() ? byKey.get(key) : production;
  }

  Collection<WorkHistory> all() {
    return byHome.values();
  }

  /**
   * What an edit of this work could be: anything in its workload or, if it has none that outlives
   * edits, its account's work on the same tables.
   */
  List<WorkHistory> beside(List<WorkHistory> work) {
    List<WorkHistory> found = new ArrayList<>();
    for (WorkHistory own : work) {
      byHome.get(own.home()).stream()
          .filter(other -> own.account() == null || own.sharesTableWith(other))
          .forEach(found::add);
    }
    return found;
  }

  /** Work that stops may only have moved: to other tables, another account or a new name. */
  @Nullable String newWorkloadNear(List<WorkHistory> work, LocalDate end, double leastCost) {
    Range<LocalDate> near = Range.closed(end.minusWeeks(1), end.plusWeeks(1));
    Set<WorkHistory> beside = new HashSet<>(beside(work));
    return all().stream()
        .filter(other -> near.contains(other.workloadBegan()) && other.roughDailyCost() > leastCost)
        .filter(other -> other.days() > 1 && other.production() && !other.stopped())
        .filter(other -> !beside.contains(other) && work.stream().anyMatch(other::mayContinue))
        .max(Comparator.comparingDouble(WorkHistory::roughDailyCost))
        .map(other -> other.workload().key())
        .orElse(null);
  }

  /** The most that any work which was over the limit costs a day. */
  double costliestLeftOut() {
    return costliestLeftOut;
  }

  /** Reads the days of all these in one scan. */
  void readDays(Collection<WorkHistory> histories) {
    List<Long> wanted =
        histories.stream()
            .map(WorkHistory::id)
            .filter(each -> sums.putIfAbsent(each, new ArrayList<>()) == null)
            .toList();
    if (wanted.isEmpty()) {
      return;
    }
    Key<String> project = jobs.key(Dimension.Kind.PROJECT.dimension());
    Interner<List<Condition>> places = Interners.newStrongInterner();
    jobs.where("%s IN (SELECT unnest(CAST('%s' AS BIGINT[])))".formatted(id.sql(), wanted))
        .forEachCell(
            (cell, some) ->
                requireNonNull(sums.get(cell.get(id)))
                    .add(
                        new DaySums(
                            cell.get(day),
                            places.intern(
                                Last30Days.projectAndLocation(cell.orNull(project), some)),
                            some)),
            id,
            day,
            project);
  }

  List<DaySums> days(Collection<WorkHistory> histories) {
    readDays(histories);
    return histories.stream()
        .flatMap(history -> requireNonNull(sums.get(history.id())).stream())
        .toList();
  }

  private static WorkHistory read(ResultRow row, LocalDate first) {
    return new WorkHistory(
        row.number(0),
        row.isNull(1) ? null : row.number(1),
        WorkloadKey.parse(requireNonNull(row.text(2))),
        row.flag(3),
        row.text(4),
        row.flag(5),
        ImmutableSet.copyOf(
            Splitter.on(' ').omitEmptyStrings().split(requireNonNullElse(row.text(6), ""))),
        first.plusDays(row.number(7)),
        first.plusDays(row.number(8)),
        first.plusDays(row.number(9)),
        row.number(10),
        row.flag(11),
        row.real(12));
  }
}
