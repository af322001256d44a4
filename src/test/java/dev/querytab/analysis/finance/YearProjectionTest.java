package dev.querytab.analysis.finance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Doubles;
import dev.querytab.analysis.finance.YearProjection.Estimate;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class YearProjectionTest {
  private static final YearMonth BASE = YearMonth.of(2026, 6);
  private static final int HISTORIES = 2000;

  /** From the cost of a day in each month up to June 2026. Zero leaves a month out. */
  private static YearProjection project(Double growth, double... daily) {
    SortedMap<YearMonth, Double> history = new TreeMap<>();
    for (int index = 0; index < daily.length; index++) {
      YearMonth month = BASE.minusMonths(daily.length - 1 - index);
      if (daily[index] > 0) {
        history.put(month, daily[index] * month.lengthOfMonth());
      }
    }
    return YearProjection.of(BASE, history.get(BASE), history, growth);
  }

  @Test
  void fourMonthsGiveNeitherTrendNorRange() {
    YearProjection projection = project(null, 50, 60, 80, 100);

    // 365 days at $100.
    assertThat(projection.total()).isEqualTo(new Estimate(new BigDecimal("36500.00"), null, null));
    assertThat(projection.trend()).isNull();
  }

  @Test
  void growthCompoundsOnTheCostOfADay() {
    YearProjection projection = project(0.05, 100);

    // 31 × 105; 31 × 110.25; 30 × 115.7625.
    assertThat(projection.months().values())
        .hasSize(12)
        .extracting(month -> month.expected().toString())
        .startsWith("3255.00", "3417.75", "3472.88");
  }

  @Test
  void theTrendSpansAMissingMonth() {
    assertThat(project(null, 100, 110, 0, 133.1, 146.41, 161.051).trend())
        .isCloseTo(0.1, within(1e-9));
  }

  @Test
  void theRangeComesFromTheHistoryAndWidensWithDistance() {
    YearProjection projection = project(null, 100, 110, 100, 110, 100);

    // No drift, and four errors of ln 1.1 = 0.09531, so the deviation is 0.09531 × √(4/3) =
    // 0.11005.
    // July: 3,100 × and ÷ exp(1.638 × 0.11005 × √(1 + 1/4)) = 1.22330.
    Estimate july = projection.months().get(BASE.plusMonths(1));
    assertThat(july.low().doubleValue()).isCloseTo(2534.1, within(0.2));
    assertThat(july.high().doubleValue()).isCloseTo(3792.2, within(0.2));
    assertThat(
            projection.months().values().stream()
                .map(month -> month.high().doubleValue() / month.expected().doubleValue())
                .toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  /** Ways in which the cost of a day moves from month to month. */
  private enum Company {
    WANDERS,
    /** Returns to a straight line after each odd month. */
    SCATTERS,
    /** Quiet, but for a step of about 25% in one month of six. */
    JUMPS;

    double[] draw(Random random, int months) {
      double drift = 0.02 + 0.02 * random.nextGaussian();
      double[] daily = new double[months];
      double level = Math.log(1000);
      for (int month = 0; month < months; month++) {
        double noise = random.nextGaussian();
        level +=
            drift
                + switch (this) {
                  case WANDERS -> 0.06 * noise;
                  case SCATTERS -> 0;
                  case JUMPS -> (random.nextInt(6) == 0 ? 0.25 : 0.03) * noise;
                };
        daily[month] = Math.exp(level + (this == SCATTERS ? 0.06 * noise : 0));
      }
      return daily;
    }

    /** How often the range held the next month, the twelfth, and the sum of all twelve. */
    double[] coverage(int known) {
      Random random = new Random(known);
      double[] held = new double[3];
      for (int trial = 0; trial < HISTORIES; trial++) {
        double[] daily = draw(random, known + 12);
        YearProjection projection = project(null, Arrays.copyOf(daily, known));
        double[] actual = new double[12];
        Arrays.setAll(
            actual, ahead -> daily[known + ahead] * BASE.plusMonths(ahead + 1).lengthOfMonth());
        held[0] += holds(projection.months().get(BASE.plusMonths(1)), actual[0]);
        held[1] += holds(projection.months().get(BASE.plusMonths(12)), actual[11]);
        held[2] += holds(projection.total(), Arrays.stream(actual).sum());
      }
      return Arrays.stream(held).map(count -> count / HISTORIES).toArray();
    }

    private static int holds(Estimate estimate, double actual) {
      return estimate.low().doubleValue() <= actual && actual <= estimate.high().doubleValue()
          ? 1
          : 0;
    }
  }

  @Test
  void theRangeHoldsAboutFourTimesInFive() {
    for (int known : List.of(5, 13)) {
      assertThat(Doubles.asList(Company.WANDERS.coverage(known)))
          .allSatisfy(share -> assertThat(share).isBetween(0.77, 0.83));
      assertThat(Doubles.asList(Company.JUMPS.coverage(known)))
          .allSatisfy(share -> assertThat(share).isBetween(0.67, 0.87));
      assertThat(Doubles.asList(Company.SCATTERS.coverage(known)))
          .allSatisfy(share -> assertThat(share).isGreaterThan(0.77));
    }
  }
}
