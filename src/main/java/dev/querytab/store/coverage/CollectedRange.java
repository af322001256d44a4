package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time for which we have the jobs of one project, or organization, in one location.
 *
 * @param project null for an organization, and for an export that names none
 */
public record CollectedRange(
    Scope reach, @Nullable String project, String location, Instant from, Instant until) {
  /** Whose jobs the span holds, and how sure we are that it holds them all. */
  public enum Scope {
    PROJECT,
    ORGANIZATION,
    /** Only those of the account that collected. */
    OWN_JOBS,
    /** A file that states the span it was exported for. */
    WHOLE_EXPORT,
    /**
     * Files with enough jobs to show where they begin and end. A day without any may have been
     * quiet, or left out.
     */
    EXPORT,
    /** A file with so few jobs that where it begins and ends cannot be told. */
    SPARSE_EXPORT;

    /** Whether the source gave its span, so that no jobs in it means that none ran. */
    public boolean isStated() {
      return this != EXPORT && this != SPARSE_EXPORT;
    }
  }

  public Range<Instant> range() {
    return Range.closedOpen(from, until);
  }
}
