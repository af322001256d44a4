package dev.querytab.analysis.storagecost;

import dev.querytab.model.filter.Filter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/**
 * What a dataset cost on one day.
 *
 * @param gib billable under its model, on average over the day; null if unknown
 * @param monthly the cost of a whole month like this day; null if unknown
 */
public record StorageCharge(
    @Nullable String project,
    String location,
    String dataset,
    Source source,
    @Nullable BigDecimal gib,
    @Nullable BigDecimal monthly) {
  /** What the figure rests on. */
  public enum Source {
    /** Google's own record of that day. */
    USAGE,
    /** That record of another day, or of this one before it was complete. */
    NEAREST_USAGE,
    SNAPSHOT,
    /** The dataset is known only from too far away in time. */
    NONE
  }

  public String name() {
    return project == null ? dataset : project + "." + dataset;
  }

  /** The part of a monthly figure that falls on each day, to nine places. */
  public static BigDecimal perDay(BigDecimal monthly, YearMonth month) {
    return monthly.divide(BigDecimal.valueOf(month.lengthOfMonth()), 9, RoundingMode.HALF_EVEN);
  }

  boolean passes(Filter filter) {
    return StorageHistory.passes(project, location, name(), filter);
  }
}
