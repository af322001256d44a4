package dev.querytab.savings.tracking;

import java.time.LocalDate;

/**
 * The days by which one fix is measured, bounded by other changes to the same spend.
 *
 * @param previousChange the days up to this one are no part of the baseline
 * @param start the day on which the fix took effect
 * @param nextChange from this day on, the saving is extrapolated and no longer measured
 * @param undoneOn from this day on, the fix saves nothing
 */
record MeasurementWindow(
    LocalDate previousChange, LocalDate start, LocalDate nextChange, LocalDate undoneOn) {
  MeasurementWindow withNextChange(LocalDate day) {
    return day.isBefore(nextChange)
        ? new MeasurementWindow(previousChange, start, day, undoneOn)
        : this;
  }

  MeasurementWindow withPreviousChange(LocalDate day) {
    return day.isAfter(previousChange)
        ? new MeasurementWindow(day, start, nextChange, undoneOn)
        : this;
  }

  boolean isBaselineDay(LocalDate day) {
    return day.isAfter(previousChange) && day.isBefore(start);
  }

  boolean isMeasuredDay(LocalDate day) {
    return !day.isBefore(start) && day.isBefore(nextChange) && day.isBefore(undoneOn);
  }

  boolean isExtrapolatedDay(LocalDate day) {
    return !day.isBefore(nextChange) && day.isBefore(undoneOn);
  }
}
