package dev.querytab.savings.evidence;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * How many of a query's executed runs would still be needed under each way of avoiding repeats. One
 * run a day always is.
 *
 * @param parametersUnknown whether the runs were stored without the fields that tell two runs apart
 * @param summed whether retention has merged some runs, or the writes before them, into sums, which
 *     makes the other counts unreliable
 * @param distinctRuns how many runs differ in their literals or may differ in their parameters
 * @param cachedByHour the runs needed if the cache kept each result to the end of the hour
 * @param cachedByDay the runs needed if the cache kept each result for a day
 * @param afterWrites the runs needed if the query ran only after one of its tables changed
 */
public record RepeatedRuns(
    long fingerprint,
    long runs,
    boolean parametersUnknown,
    boolean summed,
    long distinctRuns,
    long cachedByHour,
    long cachedByDay,
    long afterWrites) {
  static Map<String, RepeatedRuns> of(
      ReadSession session, List<RecurringWork> recurring, Instant end) {
    String queries =
        recurring.stream()
            .filter(work -> work.fingerprint() != null)
            .map(work -> Fingerprint.parse(work.key()).value() + " " + work.runRate().countedDays())
            .collect(Collectors.joining(","));
    if (queries.isEmpty()) {
      return Map.of();
    }
    return session
        .query("savings/evidence/repeats")
        .bind("queries", queries)
        .bind("endUs", Sql.micros(end))
        .bind("start", end.minus(Duration.ofDays(RunRate.MONTH + 1)))
        .mapTo(RepeatedRuns.class)
        .collect(
            Collectors.toMap(row -> new Fingerprint(row.fingerprint()).toString(), row -> row));
  }
}
