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
 * Of a query's executed runs, how many would still have been needed. One a day always is.
 *
 * @param unchecked whether they were stored without what tells two runs apart
 * @param summed whether some, or the writes before them, are held in sums, which spoils the counts
 *     below
 * @param questions how many of them differ in their values
 * @param cachedByHour had the cache kept each result to the end of the hour
 * @param cachedByDay likewise for a day
 * @param withNews had it run only after one of its tables changed
 */
public record RepeatedRuns(
    long runs,
    boolean unchecked,
    boolean summed,
    long questions,
    long cachedByHour,
    long cachedByDay,
    long withNews) {
  static Map<String, RepeatedRuns> of(ReadSession session, List<RecurringWork> works, Instant end) {
    String queries =
        works.stream()
            .filter(work -> work.fingerprint() != null)
            .map(work -> Fingerprint.parse(work.key()).value() + " " + work.runRate().counted())
            .collect(Collectors.joining(","));
    if (queries.isEmpty()) {
      return Map.of();
    }
    return session
        .query("savings/evidence/repeats")
        .bind("queries", queries)
        .bind("endUs", Sql.micros(end))
        .bind("start", end.minus(Duration.ofDays(RunRate.MONTH + 1)))
        .map(
            (row, context) ->
                Map.entry(
                    new Fingerprint(row.getLong("fingerprint")).toString(),
                    new RepeatedRuns(
                        row.getLong("runs"),
                        row.getBoolean("unchecked"),
                        row.getBoolean("summed"),
                        row.getLong("questions"),
                        row.getLong("cached_by_hour"),
                        row.getLong("cached_by_day"),
                        row.getLong("with_news"))))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
