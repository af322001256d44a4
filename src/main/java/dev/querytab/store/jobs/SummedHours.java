package dev.querytab.store.jobs;

import dev.querytab.store.Sql;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The hours for which some jobs are stored only as part of an hourly sum. */
public final class SummedHours {
  private SummedHours() {}

  /** Whether the range touches such an hour, in one project, or in any if it is null. */
  public static boolean during(
      Handle handle, @Nullable String project, String location, Instant from, Instant until) {
    return handle
        .createQuery(Sql.file("jobs/sums-during"))
        .bind("project", project)
        .bind("location", location)
        .bind("from", from)
        .bind("until", until)
        .mapTo(boolean.class)
        .one();
  }
}
