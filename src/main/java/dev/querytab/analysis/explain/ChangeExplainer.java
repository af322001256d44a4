package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.querytab.analysis.explain.ChangeScan.Step;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/**
 * Lists the change in each account's runs of each query: the detail that {@link Causes} leaves out.
 */
public final class ChangeExplainer {
  /** Any further changes are one row. */
  private static final int MAX_ROWS = 10_000;

  /** Finding the day of a change needs a daily series, which is not worth keeping for every row. */
  private static final int MAX_DATED_ROWS = 1000;

  private final PeriodComparison comparison;
  private final ReadSession session;

  public ChangeExplainer(PeriodComparison comparison) {
    this.comparison = comparison;
    this.session = comparison.now().session();
  }

  private List<SpendChange> describe(List<Step> steps) {
    session
        .names()
        .lookUp(
            Dimension.Kind.FINGERPRINT.dimension(),
            steps.stream().map(step -> step.runs().fingerprint()).toList());
    ChangeDays days =
        new ChangeDays(
            comparison, steps.stream().map(Step::runs).distinct().limit(MAX_DATED_ROWS).toList());
    return steps.stream().map(step -> describe(step, days)).toList();
  }

  /** The largest changes, then rows for the rest and for gaps, which sum to the difference. */
  public List<SpendChange> all(int limit) {
    ChangeScan scan = new ChangeScan(comparison, Math.min(limit, MAX_ROWS));
    List<SpendChange> rows = new ArrayList<>(describe(scan.largest()));
    long others = scan.changes() - rows.size();
    if (others > 0) {
      BigDecimal listed = Amounts.sum(rows, SpendChange::delta);
      rows.add(
          SpendChange.ofNoQuery(
              requireNonNull(comparison.likeForLike()).subtract(listed),
              Formats.count(others, "smaller change") + "."));
    }
    if (comparison.fromGaps().signum() != 0) {
      rows.add(SpendChange.ofNoQuery(comparison.fromGaps(), comparison.gapSentence()));
    }
    return rows;
  }

  private SpendChange describe(Step step, ChangeDays days) {
    ComparedRuns runs = step.runs();
    List<BigDecimal> costs = Lists.transform(exactCosts(step), session.pricing()::money);
    BigDecimal delta = costs.get(step.step() + 1).subtract(costs.get(step.step()));
    ChangeSentences sentences =
        new ChangeSentences(session.settings().formats(), side(runs.before()), side(runs.now()));
    if (runs.isIdle()) {
      return SpendChange.ofNoQuery(delta, sentences.idle());
    }
    ChangeCause cause = step.cause();
    LocalDate firstDay = days.find(runs, cause);
    String account = requireNonNullElse(runs.user(), "an unknown account");
    String fingerprint = runs.fingerprint();
    if (fingerprint == null) {
      return new SpendChange(
          null, null, runs.user(), cause, delta, firstDay, sentences.withoutText(account));
    }
    String name = session.names().of(Dimension.Kind.FINGERPRINT.dimension(), fingerprint);
    String detail =
        sentences.ofQuery(cause, step.reason(), account, firstDay)
            + sentences.monthly(
                cause == ChangeCause.NEW_QUERY ? days.monthlyCost(runs, firstDay) : null);
    return new SpendChange(fingerprint, name, runs.user(), cause, delta, firstDay, detail);
  }

  /** What {@link ChangeScan} approximates: the cost before, and after each step. */
  private static List<BigInteger> exactCosts(Step step) {
    ComparedRuns.Runs before = step.runs().before();
    ComparedRuns.Runs now = step.runs().now();
    BigInteger from = before.units();
    BigInteger to = now.units();
    if (step.whole()) {
      return List.of(from, to, to, to);
    }
    BigInteger afterCache = before.misses() == 0 ? to : scale(from, now.misses(), before.misses());
    return List.of(from, scale(from, now.count(), before.count()), afterCache, to);
  }

  private ChangeSentences.Side side(ComparedRuns.Runs runs) {
    return new ChangeSentences.Side(
        runs.count(), runs.misses(), session.pricing().money(runs.units()));
  }

  private static BigInteger scale(BigInteger units, long times, long over) {
    return units.multiply(BigInteger.valueOf(times)).divide(BigInteger.valueOf(over));
  }
}
