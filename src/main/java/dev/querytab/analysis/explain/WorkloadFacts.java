package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Runs;
import dev.querytab.analysis.workloads.Version;
import dev.querytab.analysis.workloads.Versions;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What is looked up about the few workloads that a change is told by. */
final class WorkloadFacts {
  /** A workload's runs in the two periods; null if unknown. */
  record RunCounts(@Nullable Long earlier, @Nullable Long later) {
    boolean areAboutEqual() {
      return earlier != null && later != null && 20 * Math.abs(later - earlier) <= earlier;
    }
  }

  /**
   * An edit, as the versions on either side of it.
   *
   * @param ratio of their costs per run
   * @param amount about what it made of the change
   */
  record Change(Version before, Version after, double ratio, double amount) {
    static Optional<Change> of(List<Version> versions, int index, Instant laterPeriod) {
      Version before = versions.get(index - 1);
      Version after = versions.get(index);
      BigDecimal was = before.costPerRun();
      BigDecimal is = after.costPerRun();
      // An edit in the earlier period makes a difference for as many runs as came before it.
      long runs =
          (after.firstSeen().isBefore(laterPeriod)
                  ? versions.subList(0, index)
                  : versions.subList(index, versions.size()))
              .stream().mapToLong(version -> requireNonNullElse(version.runs(), 0L)).sum();
      return was == null || is == null
          ? Optional.empty()
          : Optional.of(
              new Change(
                  before,
                  after,
                  is.doubleValue() / was.doubleValue(),
                  is.subtract(was).doubleValue() * runs));
    }
  }

  /** A workload's first and last job in all that is stored. Trials in CI do not begin it. */
  record Life(Instant first, Instant last) {}

  private static final Dimension WORKLOAD = Kind.WORKLOAD.dimension();

  private final PeriodComparison comparison;
  private final ReadSession session;
  private final Map<String, RunCounts> runs = new HashMap<>();
  private final Map<String, Change> edits = new HashMap<>();
  private final Map<String, Life> lives = new HashMap<>();

  WorkloadFacts(PeriodComparison comparison) {
    this.comparison = comparison;
    this.session = comparison.now().session();
  }

  void lookUpRuns(Collection<String> keys) {
    List<String> wanted = keys.stream().filter(key -> !runs.containsKey(key)).distinct().toList();
    if (wanted.isEmpty()) {
      return;
    }
    wanted.forEach(key -> runs.put(key, new RunCounts(0L, 0L)));
    session.forEachRow(
        "SELECT workload, %s, %s FROM %s GROUP BY ALL"
            .formatted(
                comparison.isLater().sql(),
                Runs.COUNT,
                comparison.counted().whereAny(WORKLOAD, wanted).sql()),
        row -> {
          Long count = row.isNull(2) ? null : row.number(2);
          boolean later = row.flag(1);
          runs.computeIfPresent(
              requireNonNull(row.text(0)),
              (key, other) ->
                  later ? new RunCounts(other.earlier, count) : new RunCounts(count, other.later));
        });
  }

  RunCounts runs(String key) {
    lookUpRuns(List.of(key));
    return requireNonNull(runs.get(key));
  }

  /**
   * For each workload, the edit that did most in a direction, 1 or -1. The costs of a run are those
   * on the workload's page.
   */
  void lookUpEdits(Map<String, Integer> directions) {
    Versions history = new Versions(session, directions.keySet());
    Instant start = comparison.bothPeriods().start();
    Instant later = comparison.now().filter().period().start();
    history
        .withEarlier(history.in(comparison.now().usage()), comparison.before().usage())
        .forEach(
            (key, versions) ->
                IntStream.range(1, versions.size())
                    .mapToObj(index -> Change.of(versions, index, later))
                    .flatMap(Optional::stream)
                    .filter(change -> !change.after.firstSeen().isBefore(start))
                    .max(
                        Comparator.comparingDouble(
                            change -> change.amount * requireNonNull(directions.get(key))))
                    .ifPresent(change -> edits.put(key, change)));
  }

  @Nullable Change edit(String key) {
    return edits.get(key);
  }

  /** Under no filter, so that a workload which passed to another team neither began nor ended. */
  void lookUpLives(Collection<String> keys) {
    if (!keys.isEmpty()) {
      session.forEachRow(
          "SELECT workload, epoch_us(coalesce(min(billed_at) FILTER (environment = 'production'), min(billed_at))), epoch_us(max(billed_at) FILTER (billed_at < %s)) FROM derived.usage WHERE done AND jobs > 0 AND %s GROUP BY ALL"
              .formatted(
                  Sql.literal(comparison.bothPeriods().end()),
                  session.sql().isAnyOf(WORKLOAD, keys)),
          row ->
              lives.put(
                  requireNonNull(row.text(0)),
                  new Life(
                      Sql.instant(row.number(1)), Sql.instant(row.number(row.isNull(2) ? 1 : 2)))));
    }
  }

  @Nullable Life life(String key) {
    return lives.get(key);
  }
}
