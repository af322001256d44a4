package dev.querytab.model.facts;

import com.google.common.collect.Range;
import java.time.Instant;

/**
 * A stretch of time for which we have all that one view says of a project in a location.
 *
 * @param project for reservations and commitments, the administration project
 */
public record CapacityRange(
    Kind kind, String project, String location, Instant from, Instant until) {
  /** The views. */
  public enum Kind {
    RESERVATIONS,
    COMMITMENTS,
    TIMELINE
  }

  public Range<Instant> range() {
    return Range.closedOpen(from, until);
  }
}
