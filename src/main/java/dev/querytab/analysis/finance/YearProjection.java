package dev.querytab.analysis.finance;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cost of the twelve months after the last complete one.
 *
 * @param base that month
 * @param growth a month, as a share: the one asked for, or else the trend, or else none
 * @param trend the history's own growth; null with too little history, and then so are the ranges
 * @param historyMonths how many complete months the trend and the ranges come from
 */
public record YearProjection(
    YearMonth base,
    double growth,
    @Nullable Double trend,
    int historyMonths,
    SortedMap<YearMonth, Estimate> months,
    Estimate total) {

  /** An expected cost, with the range that should hold it four times in five. */
  public record Estimate(
      BigDecimal expected, @Nullable BigDecimal low, @Nullable BigDecimal high) {}

  public static final int MIN_MONTHS = GrowthModel.MIN_MONTHS;
  private static final int MONTHS = 12;

  /** Empty if no month is complete, or the last that is cost nothing. */
  public static Optional<YearProjection> of(List<MonthlyBill> history, @Nullable Double growth) {
    return Streams.findLast(history.stream().filter(MonthlyBill::isComplete))
        .filter(base -> requireNonNull(base.total()).signum() > 0)
        .map(
            base ->
                of(
                    base.month(),
                    requireNonNull(base.total()).doubleValue(),
                    alike(history, base),
                    growth));
  }

  /** Storage is left out unless every month has it alike, so that its arrival is not growth. */
  private static SortedMap<YearMonth, Double> alike(List<MonthlyBill> history, MonthlyBill base) {
    List<MonthlyBill> bills = history.stream().filter(base::hasComputeLike).toList();
    boolean withStorage = bills.stream().allMatch(base::hasStorageLike);
    SortedMap<YearMonth, Double> costs = new TreeMap<>();
    for (MonthlyBill bill : bills) {
      BigDecimal cost = withStorage ? requireNonNull(bill.total()) : bill.compute().pricedCost();
      if (cost.signum() > 0) {
        costs.put(bill.month(), cost.doubleValue());
      }
    }
    return costs;
  }

  static YearProjection of(
      YearMonth base, double cost, SortedMap<YearMonth, Double> history, @Nullable Double asked) {
    GrowthModel model = GrowthModel.fit(history).orElse(null);
    Double trend = model == null ? null : Math.expm1(model.drift());
    double growth = asked != null ? asked : requireNonNullElse(trend, 0.0);
    double[] costs = new double[MONTHS];
    SortedMap<YearMonth, Estimate> months = new TreeMap<>();
    for (int index = 0; index < MONTHS; index++) {
      YearMonth month = base.plusMonths(index + 1L);
      costs[index] =
          cost / base.lengthOfMonth() * month.lengthOfMonth() * Math.pow(1 + growth, index + 1);
      double[] alone = new double[index + 1];
      alone[index] = costs[index];
      months.put(month, sum(alone, model));
    }
    return new YearProjection(base, growth, trend, history.size(), months, sum(costs, model));
  }

  private static Estimate sum(double[] costs, @Nullable GrowthModel model) {
    double sum = Arrays.stream(costs).sum();
    if (model == null) {
      return new Estimate(money(sum), null, null);
    }
    double spread = model.spread(Arrays.stream(costs).map(cost -> cost / sum).toArray());
    return new Estimate(money(sum), money(sum / spread), money(sum * spread));
  }

  private static BigDecimal money(double amount) {
    return BigDecimal.valueOf(amount).setScale(2, RoundingMode.HALF_UP);
  }
}
