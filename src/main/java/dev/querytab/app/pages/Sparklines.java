package dev.querytab.app.pages;

import com.google.common.collect.Maps;
import com.google.common.math.IntMath;
import com.google.common.primitives.Doubles;
import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.format.Formats;
import dev.querytab.model.time.Period;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Small lines of daily cost, each to its own scale, as SVG paths in a box of 100 by 24. */
final class Sparklines {
  private static final int MIN_DAYS = 14;
  private static final int MAX_POINTS = 45;
  private static final int WEEK = 7;

  private Sparklines() {}

  /** Adds the column "Trend", except to a download. A row's key has its value in each dimension. */
  static <T> void addColumn(
      PageRequest request,
      GridBuilder<T> grid,
      List<Dimension> dimensions,
      List<List<@Nullable String>> keys,
      Function<T, List<@Nullable String>> keyOf) {
    if (request.wantsCsv() || keys.isEmpty()) {
      return;
    }
    Spend spend = request.under(request.filter().withDaysAsPeriod()).spend();
    Map<List<@Nullable String>, String> lines =
        of(spend.filter().equals(request.filter()) ? request.spend() : spend, dimensions, keys);
    String label = "Daily cost, " + Formats.period(periodOf(spend.filter().period()));
    grid.text("trend", "Trend", row -> lines.containsKey(keyOf.apply(row)) ? label : null)
        .sparkline(row -> lines.get(keyOf.apply(row)))
        .style("trend")
        .minor();
  }

  /** The days that are drawn: the period, with some before it if it is short. */
  private static Period periodOf(Period period) {
    return period.length() < MIN_DAYS
        ? Period.endingOn(period.to(), MIN_DAYS, period.zone())
        : period;
  }

  /** By key; none for one without jobs. A day that is not fully collected is left out. */
  private static Map<List<@Nullable String>, String> of(
      Spend spend, List<Dimension> dimensions, List<List<@Nullable String>> keys) {
    Period period = periodOf(spend.filter().period());
    Spend drawn =
        period.equals(spend.filter().period())
            ? spend
            : new Spend(spend.session(), spend.filter().during(period));
    List<LocalDate> complete = drawn.datesWithData(day -> day.extent() == Coverage.Extent.COMPLETE);
    List<LocalDate> known = complete.isEmpty() ? drawn.datesWithData(day -> true) : complete;

    // Whole weeks, so that weekends make no waves.
    int daysAPoint =
        period.length() <= MAX_POINTS
            ? 1
            : WEEK * IntMath.divide(period.length(), WEEK * MAX_POINTS, RoundingMode.UP);
    int[] days = new int[IntMath.divide(period.length(), daysAPoint, RoundingMode.UP)];
    int[] pointOfDay = new int[period.length()];
    Arrays.fill(pointOfDay, -1);
    for (LocalDate day : known) {
      int index = (int) ChronoUnit.DAYS.between(period.from(), day);
      pointOfDay[index] = days.length - 1 - (period.length() - 1 - index) / daysAPoint;
      days[pointOfDay[index]]++;
    }

    TimeBuckets buckets = TimeBuckets.days(period);
    Map<List<@Nullable String>, double[]> costs = new HashMap<>();
    new Grouping(spend.session(), dimensions, period)
        .forEachCost(
            drawn.usage(),
            keys,
            time -> pointOfDay[buckets.indexOf(time)],
            (key, point, cost) -> {
              if (point >= 0) {
                costs.computeIfAbsent(key, unused -> new double[days.length])[point] +=
                    cost / days[point];
              }
            });
    return Maps.transformValues(costs, line -> path(line, days));
  }

  /** From zero up. A point without days breaks the line, and one alone is a dot. */
  static String path(double[] costs, int[] days) {
    double top = Math.max(Doubles.max(costs), Double.MIN_NORMAL);
    StringBuilder path = new StringBuilder();
    for (int index = 0; index < costs.length; index++) {
      if (days[index] > 0) {
        boolean starts = index == 0 || days[index - 1] == 0;
        path.append(
            String.format(
                Locale.ROOT,
                starts ? "M%.1f %.1fh0" : "L%.1f %.1f",
                2 + 96.0 * index / (costs.length - 1),
                22 - 20 * costs[index] / top));
      }
    }
    return path.toString();
  }
}
