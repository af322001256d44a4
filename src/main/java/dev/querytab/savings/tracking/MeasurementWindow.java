package dev.querytab.savings.tracking;

import java.time.LocalDate;

/**
 * The days by which one fix is judged.
 *
 * @param since the days up to this one belong to an earlier change to the same spend
 * @param start the day on which the change took effect
 * @param until the days from this one belong to a later change; the saving stays as it was by then
 * @param end the day on which the fix was undone, and stopped saving
 */
record MeasurementWindow(LocalDate since, LocalDate start, LocalDate until, LocalDate end) {
  MeasurementWindow endingBy(LocalDate day) {
    return day.isBefore(until) ? new MeasurementWindow(since, start, day, end) : this;
  }

  MeasurementWindow notBefore(LocalDate day) {
    return day.isAfter(since) ? new MeasurementWindow(day, start, until, end) : this;
  }

  boolean isBefore(LocalDate day) {
    return day.isAfter(since) && day.isBefore(start);
  }

  boolean isAfter(LocalDate day) {
    return !day.isBefore(start) && day.isBefore(until) && day.isBefore(end);
  }

  boolean isCarriedTo(LocalDate day) {
    return !day.isBefore(until) && day.isBefore(end);
  }
}
