package dev.querytab.store.sizes;

import dev.querytab.model.facts.StorageUsage;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;

/** Stores the daily history of billable storage. */
public final class StorageUsageWriter {
  private StorageUsageWriter() {}

  /**
   * All the rows are stored, or none. Rows of one dataset and day are added up, so they may be a
   * table each, and replace what was read of that dataset and day no later. A project's day counts
   * as known once it has any row, so give all its datasets together.
   *
   * @param readAt when the view was read. It lags by three days, so later days may be incomplete.
   */
  public static void write(Store store, Instant readAt, List<StorageUsage> usage) {
    store.writeFacts(
        handle -> {
          Sql.runScript(handle, "sizes/stage-usage");
          try (DuckDBAppender rows = Sql.appender(handle, "staged_usage")) {
            for (StorageUsage row : usage) {
              rows.beginRow()
                  .append(row.day())
                  .append(row.project())
                  .append(row.location())
                  .append(row.dataset());
              rows.append(row.activeLogical()).append(row.longTermLogical());
              rows.append(row.activePhysical()).append(row.longTermPhysical());
              rows.append(LocalDateTime.ofInstant(readAt, ZoneOffset.UTC)).endRow();
            }
            rows.flush();
          } catch (SQLException e) {
            throw new StoreException("Cannot stage storage usage: " + e.getMessage(), e);
          }
          Sql.runScript(handle, "sizes/merge-usage");
        });
  }

  /** The newest day stored for a project in a location, from which to go on collecting. */
  public static Optional<LocalDate> newestDay(Handle handle, String project, String location) {
    return handle
        .createQuery(Sql.file("sizes/newest-usage-day"))
        .bind("project", project)
        .bind("location", location)
        .mapTo(String.class)
        .findOne()
        .map(LocalDate::parse);
  }
}
