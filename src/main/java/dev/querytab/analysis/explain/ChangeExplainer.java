package dev.querytab.analysis.explain;

import static dev.querytab.analysis.explain.ComparedRuns.BEFORE;
import static dev.querytab.analysis.explain.ComparedRuns.NOW;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.TopN;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Splits a change in spend into its causes. The cost of each pair of a query and an account changes
 * in three steps, which sum to the difference exactly: the number of runs, then the share that miss
 * the cache, then the cost of a miss.
 */
public final class ChangeExplainer {
  private interface StepVisitor {
    void visit(int pair, int step, double roughDelta);
  }

  private static final int STEPS = 3;

  /** Finding the day of a change needs a daily series, which is not worth keeping for every row. */
  private static final int MAX_DATED_ROWS = 1000;

  /** Rounding noise in rough costs, relative to the cost. */
  private static final double NOISE = 1e-12;

  private final PeriodComparison comparison;
  private final Pricing pricing;
  private final Grouping pairs;
  private final ComparedRuns runs;
  private final boolean textUneven;
  private final boolean accountsUneven;
  private final MissingColumnShifts textShifts;
  private final MissingColumnShifts accountShifts;

  public ChangeExplainer(PeriodComparison comparison) {
    this(comparison, new ComparedRuns(comparison.comparedBefore(), comparison.comparedNow()));
  }

  /**
   * Starts the slow part on another thread, so that the caller can do other work before it asks for
   * the explainer. That thread is given only usages, since a session is for one thread.
   */
  public static Supplier<ChangeExplainer> startInBackground(PeriodComparison comparison) {
    Usage before = comparison.comparedBefore();
    Usage now = comparison.comparedNow();
    CompletableFuture<ComparedRuns> runs =
        CompletableFuture.supplyAsync(() -> new ComparedRuns(before, now));
    return () -> new ChangeExplainer(comparison, runs.join());
  }

  private ChangeExplainer(PeriodComparison comparison, ComparedRuns runs) {
    this.comparison = comparison;
    this.pricing = comparison.now().session().pricing();
    this.pairs = comparison.comparedNow().queryAndUserGrouping();
    this.textUneven = comparison.unevenlyKnown(Dimension.Kind.FINGERPRINT);
    this.accountsUneven = comparison.unevenlyKnown(Dimension.Kind.USER);
    this.textShifts =
        new MissingColumnShifts(comparison, Dimension.Kind.FINGERPRINT, JobGroup::user);
    this.accountShifts =
        new MissingColumnShifts(comparison, Dimension.Kind.USER, JobGroup::fingerprint);
    this.runs = runs;
  }

  public List<SpendChange> largest(int limit) {
    TopN ranking = new TopN(limit);
    forEachStep(
        ranking::threshold,
        (pair, step, delta) -> ranking.offer(pair * STEPS + step, Math.abs(delta)));
    return describe(ranking.ids());
  }

  /** The largest changes, then rows for the rest and for gaps, which sum to the difference. */
  public List<SpendChange> all(int limit) {
    List<SpendChange> rows = largest(limit);
    int[] changes = {0};
    forEachStep(() -> 0, (pair, step, delta) -> changes[0]++);
    if (changes[0] > rows.size()) {
      BigDecimal listed = Amounts.sum(rows, SpendChange::delta);
      rows.add(
          SpendChange.ofNoQuery(
              requireNonNull(comparison.likeForLike()).subtract(listed),
              Formats.count(changes[0] - rows.size(), "smaller change") + "."));
    }
    if (comparison.fromGaps().signum() != 0) {
      String sentence =
          "Spend %sat times that only one of the two periods has in full. It cannot be told from a gap in the data."
              .formatted(comparison.leftOutSuffix().isEmpty() ? "" : "in projects or ");
      rows.add(SpendChange.ofNoQuery(comparison.fromGaps(), sentence));
    }
    return rows;
  }

  /** The rough sum of all the changes with each cause. */
  public Map<ChangeCause, Double> byCause() {
    Map<ChangeCause, Double> sums = new EnumMap<>(ChangeCause.class);
    forEachStep(
        () -> 0,
        (pair, step, delta) -> sums.merge(cause(pair, step, delta > 0), delta, Double::sum));
    if (comparison.fromGaps().signum() != 0) {
      sums.merge(ChangeCause.OTHER, comparison.fromGaps().doubleValue(), Double::sum);
    }
    return sums;
  }

  /** Visits the steps with rough costs. It may skip any that is no larger than the threshold. */
  private void forEachStep(DoubleSupplier threshold, StepVisitor visitor) {
    if (comparison.likeForLike() == null) {
      return;
    }
    for (int pair = 0; pair < pairs.size(); pair++) {
      if (!runs.ran(pair)) {
        continue;
      }
      double earlier = runs.roughCost(pair, BEFORE);
      double later = runs.roughCost(pair, NOW);
      // No cost between the steps exceeds this sum, so no step does.
      if (later + earlier + earlier * runs.runs(pair, NOW) / Math.max(1, runs.misses(pair, BEFORE))
          <= threshold.getAsDouble()) {
        continue;
      }
      boolean oneStep = takesOneStep(pair);
      double afterRuns = oneStep ? later : earlier * runs.runs(pair, NOW) / runs.runs(pair, BEFORE);
      double afterCache =
          oneStep || runs.misses(pair, BEFORE) == 0
              ? later
              : earlier * runs.misses(pair, NOW) / runs.misses(pair, BEFORE);
      for (int step = 0; step < STEPS; step++) {
        double delta =
            step == 0
                ? afterRuns - earlier
                : step == 1 ? afterCache - afterRuns : later - afterCache;
        if (Math.abs(delta) > NOISE * (earlier + later)) {
          visitor.visit(pair, step, delta);
        }
      }
    }
  }

  /** The exact costs that {@link #forEachStep} approximates: before, and after each step. */
  private List<BigInteger> costsAfterEachStep(int pair, BigInteger from, BigInteger to) {
    if (takesOneStep(pair)) {
      return List.of(from, to, to, to);
    }
    BigInteger afterCache =
        runs.misses(pair, BEFORE) == 0
            ? to
            : scale(from, runs.misses(pair, NOW), runs.misses(pair, BEFORE));
    return List.of(
        from, scale(from, runs.runs(pair, NOW), runs.runs(pair, BEFORE)), afterCache, to);
  }

  /** Whether the change cannot be split, and so is all put in the first step. */
  private boolean takesOneStep(int pair) {
    return runs.runs(pair, BEFORE) == 0
        || runs.runs(pair, NOW) == 0
        || !runs.hasQuery(pair)
        || unexplainedReason(pair) != null;
  }

  private @Nullable UnexplainedReason unexplainedReason(int pair) {
    UnexplainedReason uneven = runs.unevenKind(pair);
    if (uneven != null) {
      return uneven;
    }
    long changeInRuns = runs.runs(pair, NOW) - runs.runs(pair, BEFORE);
    if (textShifts.mayExplain(runs.group(pair), changeInRuns)) {
      return UnexplainedReason.TEXT_UNKNOWN;
    }
    if (accountShifts.mayExplain(runs.group(pair), changeInRuns)) {
      return UnexplainedReason.ACCOUNT_UNKNOWN;
    }
    if (runs.runs(pair, BEFORE) > 0 && runs.runs(pair, NOW) > 0) {
      return null;
    }
    if (runs.queryRan(pair, BEFORE) && runs.queryRan(pair, NOW)) {
      return accountsUneven ? UnexplainedReason.ACCOUNT_UNKNOWN : null;
    }
    return textUneven ? UnexplainedReason.TEXT_UNKNOWN : null;
  }

  private ChangeCause cause(int pair, int step, boolean rose) {
    if (!runs.hasQuery(pair) || runs.group(pair).isIdle() || unexplainedReason(pair) != null) {
      return ChangeCause.OTHER;
    }
    return switch (step) {
      case 0 ->
          !runs.queryRan(pair, BEFORE)
              ? ChangeCause.NEW_QUERY
              : !runs.queryRan(pair, NOW)
                  ? ChangeCause.STOPPED_QUERY
                  : rose ? ChangeCause.MORE_RUNS : ChangeCause.FEWER_RUNS;
      case 1 -> rose ? ChangeCause.LOST_CACHE_HITS : ChangeCause.MORE_CACHE_HITS;
      default -> rose ? ChangeCause.HEAVIER_RUNS : ChangeCause.LIGHTER_RUNS;
    };
  }

  private List<SpendChange> describe(int[] steps) {
    int[] chosen = Arrays.stream(steps).map(id -> id / STEPS).distinct().toArray();
    Map<Integer, CostAccumulator> earlier = exactCosts(comparison.comparedBefore(), chosen);
    Map<Integer, CostAccumulator> later = exactCosts(comparison.comparedNow(), chosen);
    ChangeDays days =
        new ChangeDays(
            comparison, pairs, Arrays.copyOf(chosen, Math.min(chosen.length, MAX_DATED_ROWS)));
    List<SpendChange> rows = new ArrayList<>();
    for (int id : steps) {
      int pair = id / STEPS;
      BigInteger from = requireNonNull(earlier.get(pair)).units();
      BigInteger to = requireNonNull(later.get(pair)).units();
      rows.add(describe(pair, id % STEPS, from, to, days));
    }
    return rows;
  }

  private SpendChange describe(
      int pair, int step, BigInteger from, BigInteger to, ChangeDays days) {
    List<BigInteger> costs = costsAfterEachStep(pair, from, to);
    BigDecimal delta = pricing.money(costs.get(step + 1)).subtract(pricing.money(costs.get(step)));
    Formats formats = comparison.now().session().settings().formats();
    ChangeSentences sentences =
        new ChangeSentences(formats, side(pair, BEFORE, from), side(pair, NOW, to));
    JobGroup group = runs.group(pair);
    if (group.isIdle()) {
      return SpendChange.ofNoQuery(delta, sentences.idle());
    }
    ChangeCause cause = cause(pair, step, delta.signum() > 0);
    LocalDate firstDay = days.find(pair, cause);
    String account = requireNonNullElse(group.user(), "an unknown account");
    String fingerprint = group.fingerprint();
    if (fingerprint == null) {
      return new SpendChange(
          null, null, group.user(), cause, delta, firstDay, sentences.withoutText(account));
    }
    String name =
        comparison.comparedNow().name(Dimension.Kind.FINGERPRINT.dimension(), fingerprint);
    String detail =
        sentences.ofQuery(cause, unexplainedReason(pair), account, firstDay)
            + sentences.monthly(
                cause == ChangeCause.NEW_QUERY ? days.monthlyCost(pair, firstDay) : null);
    return new SpendChange(fingerprint, name, group.user(), cause, delta, firstDay, detail);
  }

  private ChangeSentences.Side side(int pair, int period, BigInteger units) {
    return new ChangeSentences.Side(
        runs.runs(pair, period), runs.misses(pair, period), pricing.money(units));
  }

  private static BigInteger scale(BigInteger units, long times, long over) {
    return units.multiply(BigInteger.valueOf(times)).divide(BigInteger.valueOf(over));
  }

  private Map<Integer, CostAccumulator> exactCosts(Usage usage, int[] chosen) {
    Map<Integer, CostAccumulator> costs = new HashMap<>();
    Arrays.stream(chosen).forEach(pair -> costs.put(pair, new CostAccumulator()));
    for (JobSums sums : usage.only(pairs, chosen).groups()) {
      requireNonNull(costs.get(pairs.indexOf(sums))).add(sums);
    }
    return costs;
  }
}
