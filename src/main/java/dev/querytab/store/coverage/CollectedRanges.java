package dev.querytab.store.coverage;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/** Reads and writes the {@link CollectedRange}s, which also tell a collection where to resume. */
public final class CollectedRanges {
  private static final String SAME_PLACE = "project IS NOT DISTINCT FROM ? AND location = ?";

  private CollectedRanges() {}

  public static List<CollectedRange> all(Handle handle) {
    return select(handle, "FROM spans ORDER BY project, location, from_at");
  }

  public static List<CollectedRange> of(Handle handle, @Nullable String project, String location) {
    return select(handle, "FROM spans WHERE " + SAME_PLACE, project, location);
  }

  private static List<CollectedRange> select(
      Handle handle, String sql, @Nullable Object... values) {
    return handle.select(sql, values).mapTo(CollectedRange.class).list();
  }

  /** Joins the range with those that it touches, so that a year of collections stays one row. */
  public static void add(Handle handle, CollectedRange range) {
    Instant from = range.from();
    Instant until = range.until();
    String removeTouching =
        "DELETE FROM spans WHERE reach = ? AND "
            + SAME_PLACE
            + " AND from_at <= ? AND until_at >= ? RETURNING *";
    for (CollectedRange touching :
        select(
            handle,
            removeTouching,
            range.scope(),
            range.project(),
            range.location(),
            until,
            from)) {
      from = Comparators.min(from, touching.from());
      until = Comparators.max(until, touching.until());
    }
    insert(
        handle,
        List.of(new CollectedRange(range.scope(), range.project(), range.location(), from, until)));
  }

  /** Adds ranges that are known to touch no other. */
  static void insert(Handle handle, List<CollectedRange> ranges) {
    PreparedBatch rows = handle.prepareBatch("INSERT INTO spans VALUES (?, ?, ?, ?, ?)");
    for (CollectedRange range : ranges) {
      rows.bind(0, range.scope()).bind(1, range.project()).bind(2, range.location());
      rows.bind(3, range.from()).bind(4, range.until()).add();
    }
    rows.execute();
  }
}
