package dev.querytab.savings.tracking;

import com.google.common.collect.Maps;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.spend.Amounts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The measured effect of a fix. Amounts are for 30 days, except the saving so far.
 *
 * @param before what the spend would be without the fix
 * @param afterLastWeek what the spend is, judged by the last week alone
 * @param savedLastWeek the saving, judged by the last week alone
 * @param days how many days were measured
 */
public record BeforeAndAfter(
    BigDecimal before,
    BigDecimal after,
    BigDecimal afterLastWeek,
    BigDecimal savedLastWeek,
    BigDecimal savedSoFar,
    int days) {

  /**
   * @param actual the days since the fix, of which there is at least one
   * @param withoutFix what each of those days would have cost
   * @param rateDays how many of the last days the monthly amounts come from
   * @param extrapolatedDays later days, which are assumed to save at the same rate
   */
  static BeforeAndAfter of(
      DailyCosts actual,
      Function<LocalDate, BigDecimal> withoutFix,
      int rateDays,
      int extrapolatedDays) {
    DailyCosts baseline =
        new DailyCosts(
            new TreeMap<>(Maps.asMap(actual.byDay().navigableKeySet(), withoutFix::apply)));
    BigDecimal before = baseline.last(rateDays).monthly();
    BigDecimal after = actual.last(rateDays).monthly();
    BigDecimal extrapolated =
        Amounts.prorate(before.subtract(after), extrapolatedDays, RunRate.MONTH);
    BigDecimal lastWeek = actual.last(RunRate.WEEK).monthly();
    return new BeforeAndAfter(
        before,
        after,
        lastWeek,
        baseline.last(RunRate.WEEK).monthly().subtract(lastWeek),
        baseline.sum().subtract(actual.sum()).add(extrapolated, MathContext.DECIMAL64),
        actual.size());
  }

  BeforeAndAfter minusSavedSoFar(BigDecimal notSaved) {
    return new BeforeAndAfter(
        before,
        after,
        afterLastWeek,
        savedLastWeek,
        savedSoFar.subtract(notSaved.round(MathContext.DECIMAL64)),
        days);
  }

  public BigDecimal monthlySaving() {
    return before.subtract(after);
  }

  /** Whether the last week saved half of what was promised or, without a promise, fell clearly. */
  boolean confirms(@Nullable BigDecimal promised) {
    BigDecimal needed =
        promised == null
            ? before.multiply(DailyCosts.CLEAR_FALL)
            : promised.min(before).divide(BigDecimal.valueOf(2));
    return savedLastWeek.signum() > 0 && savedLastWeek.compareTo(needed) >= 0;
  }
}
