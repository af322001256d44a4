package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import java.time.Instant;
import org.jdbi.v3.core.mapper.reflect.ColumnName;
import org.jspecify.annotations.Nullable;

/**
 * A time range for which the store has the jobs of one project, or organization, in one location.
 *
 * @param project null for an organization, and for an export that names none
 */
public record CollectedRange(
    @ColumnName("reach") Scope scope,
    @Nullable String project,
    String location,
    @ColumnName("from_at") Instant from,
    @ColumnName("until_at") Instant until) {
  /** Whose jobs the range holds, and how sure we are that it holds them all. */
  public enum Scope {
    PROJECT,
    ORGANIZATION,
    /** Only those of the account that collected. */
    OWN_JOBS,
    /** A file that states the range it was exported for. */
    WHOLE_EXPORT,
    /**
     * Files with enough jobs to show where they begin and end. A day without any may have been
     * quiet, or left out.
     */
    EXPORT,
    /** A file with so few jobs that where it begins and ends cannot be told. */
    SPARSE_EXPORT;

    /** Whether the source stated its range, so that no jobs in it means that none ran. */
    public boolean isStated() {
      return this != EXPORT && this != SPARSE_EXPORT;
    }
  }

  public static CollectedRange of(
      Scope scope, @Nullable String project, String location, Range<Instant> time) {
    return new CollectedRange(scope, project, location, time.lowerEndpoint(), time.upperEndpoint());
  }

  public Range<Instant> range() {
    return Range.closedOpen(from, until);
  }
}
