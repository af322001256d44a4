package dev.querytab.savings.tracking;

import com.google.common.collect.Maps;
import dev.querytab.analysis.recurring.RunRate;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What some spend would be without a fix and what it is, each as a month's.
 *
 * @param afterLately by the last week alone
 * @param savedLately likewise
 * @param savedSoFar over the days measured
 */
public record BeforeAndAfter(
    BigDecimal before,
    BigDecimal after,
    BigDecimal afterLately,
    BigDecimal savedLately,
    BigDecimal savedSoFar,
    int days) {

  /**
   * @param since the days since the fix, of which there is at least one
   * @param without what each of them would have cost
   * @param rateDays how many of the last of them the rates come from
   * @param carriedDays later days, which are taken to save at the same rate
   */
  static BeforeAndAfter of(
      DailyCosts since, Function<LocalDate, BigDecimal> without, int rateDays, int carriedDays) {
    DailyCosts baseline =
        new DailyCosts(new TreeMap<>(Maps.asMap(since.byDay().navigableKeySet(), without::apply)));
    BigDecimal before = baseline.last(rateDays).monthly();
    BigDecimal after = since.last(rateDays).monthly();
    BigDecimal carried =
        before
            .subtract(after)
            .multiply(BigDecimal.valueOf(carriedDays))
            .divide(BigDecimal.valueOf(RunRate.MONTH), MathContext.DECIMAL64);
    BigDecimal lately = since.last(RunRate.WEEK).monthly();
    return new BeforeAndAfter(
        before,
        after,
        lately,
        baseline.last(RunRate.WEEK).monthly().subtract(lately),
        baseline.sum().subtract(since.sum()).add(carried, MathContext.DECIMAL64),
        since.size());
  }

  BeforeAndAfter less(BigDecimal notSaved) {
    return new BeforeAndAfter(
        before,
        after,
        afterLately,
        savedLately,
        savedSoFar.subtract(notSaved.round(MathContext.DECIMAL64)),
        days);
  }

  public BigDecimal monthlySaving() {
    return before.subtract(after);
  }

  /** Whether the last week bears out half of the promise, or where there was none, a clear fall. */
  public boolean holds(@Nullable BigDecimal promised) {
    BigDecimal needed =
        promised == null
            ? before.multiply(DailyCosts.CLEAR_FALL)
            : promised.min(before).divide(BigDecimal.valueOf(2));
    return savedLately.signum() > 0 && savedLately.compareTo(needed) >= 0;
  }
}
