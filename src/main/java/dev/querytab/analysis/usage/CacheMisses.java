package dev.querytab.analysis.usage;

import dev.querytab.store.Sql;
import java.time.Duration;
import java.time.Instant;
import org.jdbi.v3.core.Handle;

/** Finds why a SELECT missed the result cache, by comparing it with earlier runs of its query. */
public final class CacheMisses {
  /** How many days of earlier runs are looked at. It covers a monthly report. */
  public static final int LOOKBACK_DAYS = 32;

  private CacheMisses() {}

  /** Fills the temporary table "cache_misses" for the jobs that ended in this time. */
  public static void find(Handle handle, Instant start, Instant end) {
    handle
        .createUpdate(Sql.file("analysis/usage/cache-misses"))
        .bind("start", start)
        .bind("end", end)
        .bind(
            "historyStart",
            start.equals(end) ? end : start.minus(Duration.ofDays(LOOKBACK_DAYS + 1)))
        .bind("lookbackDays", LOOKBACK_DAYS)
        .execute();
  }
}
