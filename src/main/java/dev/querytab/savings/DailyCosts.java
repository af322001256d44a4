package dev.querytab.savings;

import dev.querytab.evidence.Pace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * Some spend on each day for which it is fully known.
 *
 * @param daysToJudge how many days after a fix it takes to tell what it did
 */
record DailyCosts(NavigableMap<LocalDate, BigDecimal> byDay, int daysToJudge) {
  private static final int LONGEST_RUN = 28;
  private static final int WEEK = 7;

  /** The first day of the largest fall, not before this one; null if there is no fall. */
  @Nullable LocalDate fall(LocalDate earliest) {
    List<Map.Entry<LocalDate, BigDecimal>> days = sinceItBegan();
    double total = days.stream().mapToDouble(day -> day.getValue().doubleValue()).sum();
    LocalDate best = null;
    double bestGain = 0;
    double before = 0;
    for (int split = 1; split < days.size(); split++) {
      before += days.get(split - 1).getValue().doubleValue();
      int later = days.size() - split;
      double drop = before / split - (total - before) / later;
      double gain = drop * drop * split * later;
      if (drop > 0 && gain > bestGain && !days.get(split).getKey().isBefore(earliest)) {
        best = days.get(split).getKey();
        bestGain = gain;
      }
    }
    return best;
  }

  /**
   * The day of the fix is part before and part after, so it counts as neither. Null until there are
   * days enough.
   */
  @Nullable Measurement around(LocalDate fixedOn, @Nullable LocalDate undoneOn) {
    List<BigDecimal> before =
        sinceItBegan().stream()
            .filter(day -> day.getKey().isBefore(fixedOn))
            .map(Map.Entry::getValue)
            .toList();
    List<BigDecimal> after =
        byDay.tailMap(fixedOn, false).entrySet().stream()
            .filter(day -> undoneOn == null || day.getKey().isBefore(undoneOn))
            .map(Map.Entry::getValue)
            .toList();
    if (before.isEmpty() || after.size() < daysToJudge) {
      return null;
    }
    BigDecimal usual = mean(before, LONGEST_RUN);
    BigDecimal month = BigDecimal.valueOf(Pace.MONTH);
    return new Measurement(
        usual.multiply(month),
        mean(after, LONGEST_RUN).multiply(month),
        mean(after, WEEK).multiply(month),
        usual.multiply(BigDecimal.valueOf(after.size())).subtract(sum(after)),
        after.size());
  }

  private List<Map.Entry<LocalDate, BigDecimal>> sinceItBegan() {
    return byDay.entrySet().stream().dropWhile(day -> day.getValue().signum() == 0).toList();
  }

  /**
   * Of the last days, in whole weeks where there are any, so that weekends weigh as they should.
   */
  private static BigDecimal mean(List<BigDecimal> days, int most) {
    int count = days.size() < WEEK ? days.size() : Math.min(most, days.size() / WEEK * WEEK);
    return sum(days.subList(days.size() - count, days.size()))
        .divide(BigDecimal.valueOf(count), MathContext.DECIMAL64);
  }

  private static BigDecimal sum(List<BigDecimal> amounts) {
    return amounts.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
