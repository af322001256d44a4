package dev.querytab.analysis.explain;

import com.google.common.collect.Range;
import dev.querytab.model.format.Formats;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What days are expected to cost, summed over the projects that can be forecast. */
public final class CostProjection {
  /** Projects that are forecast together, on the days of their life. */
  record Part(
      DailyCostModel model,
      Range<LocalDate> life,
      Set<LocalDate> completeDays,
      Map<LocalDate, Double> spent) {
    boolean isOpen(LocalDate day) {
      return life.contains(day) && !completeDays.contains(day);
    }

    double margin(List<LocalDate> days) {
      double[] open = days.stream().filter(this::isOpen).mapToDouble(model::expected).toArray();
      return model.margin(open.length, Arrays.stream(open).sum());
    }
  }

  private final List<Part> parts;
  private final List<String> leftOut;

  CostProjection(List<Part> parts, List<String> leftOut) {
    this.parts = parts;
    this.leftOut = leftOut;
  }

  /** For the whole of a day to come. */
  public double expected(LocalDate day) {
    return parts.stream().mapToDouble(part -> part.model().expected(day)).sum();
  }

  /** Beyond what the store has of the day. */
  public double toCome(LocalDate day) {
    return parts.stream()
        .filter(part -> part.isOpen(day))
        .mapToDouble(
            part -> Math.max(0, part.model().expected(day) - part.spent().getOrDefault(day, 0.0)))
        .sum();
  }

  /**
   * Half the width of the range around what is to come. A day at its usual cost may still add to
   * it.
   */
  double margin(List<LocalDate> days) {
    return parts.stream().mapToDouble(part -> part.margin(days)).sum();
  }

  /** Words to follow a forecast, naming any project that spent lately and is not forecast. */
  public String without() {
    return leftOut.isEmpty() ? "" : ", with nothing more for " + Formats.some(leftOut);
  }
}
