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
  public enum Source {
    /** Google's own record of that day. */
    USAGE,
    /** Google's record of another day, or of this one before it was complete. */
    NEAREST_USAGE,
    SNAPSHOT,
    /** No record of the dataset is near enough to the day. */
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
    return filter.conditions().isEmpty()
        || StorageHistory.passes(project, location, name(), filter);
  }
}
