package dev.querytab.analysis.explain;

import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Dimension.Kind;
import dev.querytab.store.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the queries of two periods, which keeps their largest changes and counts the rest.
 * The cost of one account's runs of a query changes in three steps, which sum to the difference
 * exactly: the number of runs, then the share that miss the cache, then the cost of a miss.
 */
final class ChangeScan {
  /**
   * One step of one change.
   *
   * @param step 0, 1 or 2
   * @param whole whether the change cannot be split, and so is all in the first step
   */
  record Step(
      ComparedRuns runs,
      int step,
      boolean whole,
      double roughDelta,
      ChangeCause cause,
      @Nullable UnexplainedReason reason) {}

  /** What is known of a query from the runs of all its accounts. */
  private record QueryRuns(boolean ranBefore, boolean ranNow, MissingColumnShift accountShift) {}

  /** Rounding noise in rough costs, relative to the cost. */
  private static final double NOISE = 1e-12;

  private static final Dimension QUERY = Kind.FINGERPRINT.dimension();
  private static final Dimension USER = Kind.USER.dimension();

  private final int limit;
  private final boolean textUneven;
  private final boolean accountsUneven;
  private final Usage usage;
  private final Key<Boolean> isLater;
  private final Map<@Nullable String, MissingColumnShift> textShifts = new HashMap<>();
  private final List<ComparedRuns> ofQuery = new ArrayList<>();
  private final List<Step> largest = new ArrayList<>();

  private double smallestKept;
  private long changes;

  ChangeScan(PeriodComparison comparison, int limit) {
    this.limit = limit;
    this.textUneven = comparison.unevenlyKnown(Kind.FINGERPRINT);
    this.accountsUneven = comparison.unevenlyKnown(Kind.USER);
    this.usage = comparison.compared();
    this.isLater = Key.since(comparison.now().filter().period().start());
    if (comparison.likeForLike() != null) {
      findTextShifts();
      scan(comparison.now().session());
    }
  }

  /** Largest first. */
  List<Step> largest() {
    return largest;
  }

  long changes() {
    return changes;
  }

  private void findTextShifts() {
    if (usage.count(kind -> kind.lacks(Kind.FINGERPRINT)) > 0) {
      Key<String> user = usage.key(USER);
      usage.forEachCell(
          (cell, sums) ->
              textShifts.merge(
                  cell.orNull(user),
                  MissingColumnShift.of(alone(null, cell, sums), Kind.FINGERPRINT),
                  MissingColumnShift::plus),
          user,
          isLater);
    }
  }

  private void scan(ReadSession session) {
    // Half of all queries run once. Those too cheap to be among the largest changes are only
    // counted.
    double[] least = {Double.MIN_NORMAL};
    session.forEachRow(
        "SELECT cost FROM %s WHERE one_off AND cost > 0 ORDER BY cost DESC LIMIT 1 OFFSET %s"
            .formatted(usage.sql(), limit),
        row -> least[0] = row.real(0));
    Key<String> query = usage.key(QUERY);
    Key<String> user = usage.key(USER);
    usage
        .where("NOT one_off OR cost >= " + Sql.literal(least[0]))
        .forEachCell(
            (cell, sums) -> add(runsOf(cell.orNull(query), cell.orNull(user)), cell, sums),
            query,
            user,
            isLater);
    endQuery();
    trim();
    changes +=
        usage.where("one_off AND cost > 0 AND cost < " + Sql.literal(least[0])).total().jobs();
  }

  /** The cells come in order of query and account. */
  private ComparedRuns runsOf(@Nullable String fingerprint, @Nullable String user) {
    if (!ofQuery.isEmpty() && !Objects.equals(ofQuery.get(0).fingerprint(), fingerprint)) {
      endQuery();
    }
    if (ofQuery.isEmpty() || !Objects.equals(ofQuery.get(ofQuery.size() - 1).user(), user)) {
      ofQuery.add(new ComparedRuns(fingerprint, user));
    }
    return ofQuery.get(ofQuery.size() - 1);
  }

  private void add(ComparedRuns runs, Key.Values cell, JobSums sums) {
    (cell.get(isLater) ? runs.now() : runs.before()).add(sums);
  }

  private ComparedRuns alone(@Nullable String user, Key.Values cell, JobSums sums) {
    ComparedRuns runs = new ComparedRuns("", user);
    add(runs, cell, sums);
    return runs;
  }

  private void endQuery() {
    boolean ranBefore = false;
    boolean ranNow = false;
    MissingColumnShift shift = MissingColumnShift.NONE;
    for (ComparedRuns runs : ofQuery) {
      ranBefore |= runs.before().any();
      ranNow |= runs.now().any();
      shift = shift.plus(MissingColumnShift.of(runs, Kind.USER));
    }
    QueryRuns query = new QueryRuns(ranBefore, ranNow, shift);
    ofQuery.forEach(runs -> addSteps(runs, query));
    ofQuery.clear();
  }

  private void addSteps(ComparedRuns runs, QueryRuns query) {
    ComparedRuns.Runs before = runs.before();
    ComparedRuns.Runs now = runs.now();
    UnexplainedReason reason = unexplainedReason(runs, query);
    boolean whole =
        before.count() == 0 || now.count() == 0 || runs.fingerprint() == null || reason != null;
    double earlier = before.roughCost();
    double later = now.roughCost();
    double[] costs = {
      earlier,
      whole ? later : earlier * now.count() / before.count(),
      whole || before.misses() == 0 ? later : earlier * now.misses() / before.misses(),
      later
    };
    for (int step = 0; step + 1 < costs.length; step++) {
      double delta = costs[step + 1] - costs[step];
      if (Math.abs(delta) > NOISE * (earlier + later)) {
        ChangeCause cause = cause(runs, query, reason, step, delta > 0);

        changes++;
        if (Math.abs(delta) > smallestKept) {
          largest.add(new Step(runs, step, whole, delta, cause, reason));
        }
      }
    }
    if (largest.size() > 2 * limit) {
      trim();
    }
  }

  private void trim() {
    largest.sort(Comparator.comparingDouble(step -> -Math.abs(step.roughDelta())));
    if (largest.size() > limit) {
      smallestKept = Math.abs(largest.get(limit).roughDelta());
      largest.subList(limit, largest.size()).clear();
    }
  }

  private @Nullable UnexplainedReason unexplainedReason(ComparedRuns runs, QueryRuns query) {
    UnexplainedReason uneven = runs.unevenKind();
    if (uneven != null) {
      return uneven;
    }
    MissingColumnShift textShift = textShifts.getOrDefault(runs.user(), MissingColumnShift.NONE);
    if (textShift.mayExplain(runs, Kind.FINGERPRINT)) {
      return UnexplainedReason.TEXT_UNKNOWN;
    }
    if (query.accountShift.mayExplain(runs, Kind.USER)) {
      return UnexplainedReason.ACCOUNT_UNKNOWN;
    }
    if (runs.before().count() > 0 && runs.now().count() > 0) {
      return null;
    }
    if (query.ranBefore && query.ranNow) {
      return accountsUneven ? UnexplainedReason.ACCOUNT_UNKNOWN : null;
    }
    return textUneven ? UnexplainedReason.TEXT_UNKNOWN : null;
  }

  private static ChangeCause cause(
      ComparedRuns runs,
      QueryRuns query,
      @Nullable UnexplainedReason reason,
      int step,
      boolean rose) {
    if (runs.fingerprint() == null || runs.isIdle() || reason != null) {
      return ChangeCause.OTHER;
    }
    return switch (step) {
      case 0 ->
          !query.ranBefore
              ? ChangeCause.NEW_QUERY
              : !query.ranNow
                  ? ChangeCause.STOPPED_QUERY
                  : rose ? ChangeCause.MORE_RUNS : ChangeCause.FEWER_RUNS;
      case 1 -> rose ? ChangeCause.LOST_CACHE_HITS : ChangeCause.MORE_CACHE_HITS;
      default -> rose ? ChangeCause.HEAVIER_RUNS : ChangeCause.LIGHTER_RUNS;
    };
  }
}
