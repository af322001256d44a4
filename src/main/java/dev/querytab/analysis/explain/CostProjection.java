package dev.querytab.analysis.explain;

import com.google.common.collect.Range;
import dev.querytab.model.format.Formats;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each day is expected to cost, summed over the projects that can be forecast. */
public final class CostProjection {
  /** Projects that are forecast together. Outside their lifetime nothing is added for them. */
  record Part(
      DailyCostModel model,
      Range<LocalDate> lifetime,
      Set<LocalDate> completeDays,
      Map<LocalDate, Double> spent) {
    boolean isIncomplete(LocalDate day) {
      return lifetime.contains(day) && !completeDays.contains(day);
    }

    double margin(List<LocalDate> days) {
      double[] incomplete =
          days.stream().filter(this::isIncomplete).mapToDouble(model::expected).toArray();
      return model.margin(incomplete.length, Arrays.stream(incomplete).sum());
    }
  }

  private final List<Part> parts;
  private final List<String> leftOut;

  CostProjection(List<Part> parts, List<String> leftOut) {
    this.parts = parts;
    this.leftOut = leftOut;
  }

  /** The cost of a whole future day. */
  public double expected(LocalDate day) {
    return parts.stream().mapToDouble(part -> part.model().expected(day)).sum();
  }

  /** What the day is expected to cost beyond what is already collected. */
  public double toCome(LocalDate day) {
    return parts.stream()
        .filter(part -> part.isIncomplete(day))
        .mapToDouble(
            part -> Math.max(0, part.model().expected(day) - part.spent().getOrDefault(day, 0.0)))
        .sum();
  }

  /** Half the width of the likely range around what is to come on these days. */
  public double margin(List<LocalDate> days) {
    return parts.stream().mapToDouble(part -> part.margin(days)).sum();
  }

  /** The same around {@link #expected}, whatever has been collected of the days since. */
  public double marginOfWholeDays(List<LocalDate> days) {
    return parts.stream()
        .map(Part::model)
        .mapToDouble(
            model -> model.margin(days.size(), days.stream().mapToDouble(model::expected).sum()))
        .sum();
  }

  /** Words to follow a forecast, naming any project that spent lately and is not forecast. */
  public String leftOutSuffix() {
    return leftOut.isEmpty() ? "" : ", with nothing more for " + Formats.some(leftOut);
  }
}
