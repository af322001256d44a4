package dev.querytab.analysis.recurring;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.time.Period;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.store.ResultRow;
import dev.querytab.store.Sql;
import java.util.HashMap;
import java.util.Map;

/**
 * The workloads whose SQL was edited in their last few runs. The new query has not run often enough
 * to show that it recurs, but its workload has; and the old one is over, however lately it ran.
 */
final class RecentEdits {
  /**
   * @param daysPerActiveDay 1 for a daily workload, and 7 for a weekly one
   */
  private record NewQuery(int days, double daysPerActiveDay) {}

  private final Map<Long, NewQuery> newQueries = new HashMap<>();
  private final Map<Long, Integer> lastDayOfOld = new HashMap<>();

  RecentEdits(Last30Days month) {
    Usage named =
        WorkIds.jobsOf(month.usage())
            .where(
                String.join(
                    " AND ", WorkIds.IS_QUERY, WorkIds.OUTLIVES_EDITS, WorkIds.IN_PRODUCTION));
    String sql =
        Sql.filled(
            "analysis/recurring/edits",
            Map.of(
                "<rows>",
                named.sql(),
                "<end>",
                String.valueOf(month.end().getEpochSecond() / Period.QUARTER.toSeconds()),
                "<recurring_days>",
                String.valueOf(RunRate.RECURRING_DAYS)));
    month.session().forEachRow(sql, this::read);
  }

  private void read(ResultRow row) {
    int days = (int) row.number(2);
    double timesUsualCost = row.real(6);
    // One day may be a full refresh, or a dashboard with an unusual filter.
    if (Integer.bitCount(days) > 1
        || (WorkloadKey.parse(requireNonNull(row.text(0))).kind().hasOneResult()
            && timesUsualCost <= RunHistory.INCIDENT_TIMES)) {
      newQueries.putIfAbsent(row.number(1), new NewQuery(days, row.real(5)));
      lastDayOfOld.merge(row.number(3), (int) row.number(4), Math::min);
    }
  }

  /**
   * The work at its workload's pace. A query that other workloads go on running is left as it is.
   */
  WorkRuns apply(WorkRuns work) {
    RunRate own = work.runRate();
    if (Integer.lowestOneBit(own.countedDays()) == lastDayOfOld.getOrDefault(work.id(), -1)) {
      return new WorkRuns(work.id(), RunRate.STOPPED, work.runs());
    }
    NewQuery edited = newQueries.get(work.id());
    if (edited == null || edited.days != own.countedDays()) {
      return work;
    }
    double length = Math.max(1, Math.round(10 * own.activeDays() * edited.daysPerActiveDay) / 10.0);
    return new WorkRuns(
        work.id(),
        new RunRate(own.countedDays(), own.outdatedDays(), length, true, own.activeHours(), 0),
        work.runs());
  }
}
