package dev.querytab.store.jobs;

import dev.querytab.store.Sql;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The hours in which some jobs are held only in sums. */
public final class SummedHours {
  private SummedHours() {}

  /** A null project stands for any. */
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
