package dev.querytab.store.coverage;

import com.google.common.collect.Range;
import dev.querytab.store.Sql;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The record of what has been collected, which is also where a collection resumes from. */
public final class CollectedRanges {
  private CollectedRanges() {}

  public static List<CollectedRange> all(Handle handle) {
    return read(handle.createQuery(Sql.file("coverage/all")));
  }

  public static List<CollectedRange> of(Handle handle, @Nullable String project, String location) {
    return read(
        handle
            .createQuery(Sql.file("coverage/of-place"))
            .bind("project", project)
            .bind("location", location));
  }

  private static List<CollectedRange> read(Query query) {
    return query
        .map(
            (row, context) ->
                new CollectedRange(
                    CollectedRange.Scope.valueOf(row.getString("reach")),
                    row.getString("project"),
                    row.getString("location"),
                    Sql.instant(row.getLong("from_us")),
                    Sql.instant(row.getLong("until_us"))))
        .list();
  }

  /** As they are, for spans of which none touches another. */
  static void insert(Handle handle, List<CollectedRange> spans) {
    PreparedBatch rows = handle.prepareBatch(Sql.file("coverage/insert"));
    spans.forEach(span -> rows.bindMethods(span).add());
    rows.execute();
  }

  /** Joins the span with those that it touches, so that a year of collections stays one row. */
  public static void add(Handle handle, CollectedRange span) {
    Range<Instant> joined =
        handle
            .createQuery(Sql.file("coverage/remove-touching"))
            .bindMethods(span)
            .map(
                (row, context) ->
                    Range.closed(
                        Sql.instant(row.getLong("from_us")), Sql.instant(row.getLong("until_us"))))
            .list()
            .stream()
            .reduce(Range.closed(span.from(), span.until()), Range::span);
    handle
        .createUpdate(Sql.file("coverage/insert"))
        .bindMethods(
            new CollectedRange(
                span.reach(),
                span.project(),
                span.location(),
                joined.lowerEndpoint(),
                joined.upperEndpoint()))
        .execute();
  }
}
