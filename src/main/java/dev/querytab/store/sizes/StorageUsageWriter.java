package dev.querytab.store.sizes;

import dev.querytab.model.facts.StorageUsage;
import dev.querytab.store.ChangedHours;
import dev.querytab.store.Sql;
import dev.querytab.store.StagingTable;
import dev.querytab.store.Store;
import java.time.Instant;
import java.util.List;

/** Stores the daily history of billable storage. */
public final class StorageUsageWriter {
  private StorageUsageWriter() {}

  /**
   * Rows of one dataset and day are added up, so there may be one for each table. They replace what
   * is stored for that dataset and day, unless it was read later. A project's day counts as known
   * once it has any row, so give all its datasets together.
   *
   * @param readAt when the view was read. It lags by three days, so later days may be incomplete.
   */
  public static void write(Store store, Instant readAt, List<StorageUsage> usage) {
    store.writeFacts(
        handle -> {
          handle.execute("CREATE OR REPLACE TEMP TABLE staged_usage AS FROM storage_usage LIMIT 0");
          StagingTable.fill(
              handle,
              "staged_usage",
              "stage storage usage",
              usage,
              (row, day) ->
                  row.append(day.day())
                      .append(day.project())
                      .append(day.location())
                      .append(day.dataset())
                      .append(day.activeLogical())
                      .append(day.longTermLogical())
                      .append(day.activePhysical())
                      .append(day.longTermPhysical())
                      .append(StagingTable.utc(readAt)));
          Sql.runScript(handle, "sizes/merge-usage");
          Sql.runScript(handle, "sizes/new-version");
          return ChangedHours.NONE;
        });
  }
}
