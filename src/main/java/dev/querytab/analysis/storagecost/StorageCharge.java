package dev.querytab.analysis.storagecost;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.YearMonth;
import org.jspecify.annotations.Nullable;

/**
 * What some datasets of one location cost on a day, or one dataset on several days from that one.
 *
 * @param project null if it is unknown, or if several are summed
 * @param dataset empty if several are summed
 * @param datasets how many are summed, each once for each day
 * @param gib billable under their models, on average over each day; null if unknown
 * @param monthly the cost of a whole month like each day; null if unknown
 */
public record StorageCharge(
    LocalDate day,
    @Nullable String project,
    String location,
    String dataset,
    Source source,
    long datasets,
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
    return DatasetFilter.name(project, dataset);
  }

  /** The part of a monthly figure that falls on each day, to nine places. */
  public static BigDecimal perDay(BigDecimal monthly, YearMonth month) {
    return monthly.divide(BigDecimal.valueOf(month.lengthOfMonth()), 9, RoundingMode.HALF_EVEN);
  }
}
