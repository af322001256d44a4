package dev.querytab.store.catalog;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.catalog.StreamedDay;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A time range for which the store has all that was streamed through one API into a project's
 * tables.
 *
 * @param location null for every location
 */
public record StreamingRange(
    String project, @Nullable String location, StreamedDay.Api api, Instant from, Instant until) {
  public static List<StreamingRange> all(Handle handle) {
    String query = "SELECT *, from_at AS \"from\", until_at AS until FROM streaming_spans";
    return handle.select(query).mapTo(StreamingRange.class).list();
  }

  public static RangeSet<Instant> covered(
      List<StreamingRange> ranges, String project, @Nullable String location, StreamedDay.Api api) {
    RangeSet<Instant> covered = TreeRangeSet.create();
    for (StreamingRange range : ranges) {
      if (range.project.equals(project)
          && range.api == api
          && (range.location == null || range.location.equals(location))) {
        covered.add(Range.closedOpen(range.from, range.until));
      }
    }
    return covered;
  }
}
