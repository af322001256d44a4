package dev.querytab.store.catalog;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * A time for which we have all that was streamed through one API into a project's tables.
 *
 * @param location null for every location
 */
public record StreamingRange(
    String project, @Nullable String location, StreamedDay.Api api, Instant from, Instant until) {
  public static List<StreamingRange> all(Handle handle) {
    return of(handle, null);
  }

  /** A null project stands for all. */
  public static List<StreamingRange> of(Handle handle, @Nullable String project) {
    return handle
        .createQuery(Sql.file("catalog/streaming-spans"))
        .bind("project", project)
        .map(
            (row, context) ->
                new StreamingRange(
                    row.getString("project"),
                    row.getString("location"),
                    StreamedDay.Api.valueOf(row.getString("api")),
                    Sql.instant(row.getLong("from_us")),
                    Sql.instant(row.getLong("until_us"))))
        .list();
  }

  public static RangeSet<Instant> covered(
      List<StreamingRange> spans, String project, @Nullable String location, StreamedDay.Api api) {
    RangeSet<Instant> covered = TreeRangeSet.create();
    for (StreamingRange span : spans) {
      if (span.project.equals(project)
          && span.api == api
          && (span.location == null || span.location.equals(location))) {
        covered.add(Range.closedOpen(span.from, span.until));
      }
    }
    return covered;
  }
}
