package dev.querytab.store.coverage;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads and writes the {@link CollectedRange}s, which also tell a collection where to resume. */
public final class CollectedRanges {

  private CollectedRanges() {}

  public static List<CollectedRange> all(Handle handle) {
    return handle
        .select("FROM spans ORDER BY project, location, from_at")
        .mapTo(CollectedRange.class)
        .list();
  }

  public static List<CollectedRange> of(Handle handle, @Nullable String project, String location) {
    String query = "FROM spans WHERE project IS NOT DISTINCT FROM ? AND location = ?";
    return handle.select(query, project, location).mapTo(CollectedRange.class).list();
  }

  /** Joins the range with those that it touches, so that a year of collections stays one row. */
  public static void add(Handle handle, CollectedRange range) {
    Instant from = range.from();
    Instant until = range.until();
    String removeTouching =
        """
        DELETE FROM spans WHERE reach = :scope AND project IS NOT DISTINCT FROM :project AND location = :location
          AND from_at <= :until AND until_at >= :from RETURNING *""";
    for (CollectedRange touching :
        handle.createQuery(removeTouching).bindMethods(range).mapTo(CollectedRange.class).list()) {
      from = Comparators.min(from, touching.from());
      until = Comparators.max(until, touching.until());
    }
    handle
        .createUpdate("INSERT INTO spans VALUES (:scope, :project, :location, :from, :until)")
        .bindMethods(
            new CollectedRange(range.scope(), range.project(), range.location(), from, until))
        .execute();
  }
}
