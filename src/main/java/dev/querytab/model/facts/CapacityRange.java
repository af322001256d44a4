package dev.querytab.model.facts;

import com.google.common.collect.Range;
import java.time.Instant;

/**
 * A time range for which the store has all the rows of one capacity view, for a project in a
 * location.
 *
 * @param project for reservations and commitments, the administration project
 */
public record CapacityRange(
    Kind kind, String project, String location, Instant from, Instant until) {
  /** RESERVATIONS_TIMELINE, CAPACITY_COMMITMENT_CHANGES or JOBS_TIMELINE. */
  public enum Kind {
    RESERVATIONS,
    COMMITMENTS,
    TIMELINE
  }

  public Range<Instant> range() {
    return Range.closedOpen(from, until);
  }
}
