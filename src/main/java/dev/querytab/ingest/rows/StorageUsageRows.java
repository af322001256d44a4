package dev.querytab.ingest.rows;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.StorageUsage;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sums rows of TABLE_STORAGE_USAGE_TIMELINE, or of our query of it, by dataset and day. */
public final class StorageUsageRows implements Consumer<ExportRow> {
  private record Key(LocalDate day, String project, String dataset) {}

  private final @Nullable String project;
  private final String location;
  private final Map<Key, StorageUsage> days = new HashMap<>();
  private final SeenRows seen = new SeenRows("days of single tables", "storage-usage.sql");

  /** The project and the location are for rows that name none. */
  public StorageUsageRows(@Nullable String project, String location) {
    this.project = project;
    this.location = location;
  }

  @Override
  public void accept(ExportRow row) {
    Key key =
        new Key(
            row.requiredDate(ExportColumn.USAGE_DATE),
            QualifiedNames.project(row, project),
            row.name(ExportColumn.TABLE_SCHEMA));
    StorageUsage usage =
        new StorageUsage(
            key.day(),
            key.project(),
            requireNonNullElse(row.location(), location),
            key.dataset(),
            row.requiredCount(ExportColumn.BILLABLE_ACTIVE_LOGICAL_USAGE),
            row.requiredCount(ExportColumn.BILLABLE_LONG_TERM_LOGICAL_USAGE),
            row.requiredCount(ExportColumn.BILLABLE_ACTIVE_PHYSICAL_USAGE),
            row.requiredCount(ExportColumn.BILLABLE_LONG_TERM_PHYSICAL_USAGE));
    if (!repeats(row, key, usage)) {
      days.merge(key, usage, StorageUsageRows::sum);
    }
  }

  private boolean repeats(ExportRow row, Key key, StorageUsage usage) {
    if (!row.has(ExportColumn.TABLE_NAME)) {
      return false;
    }
    String table = row.name(ExportColumn.TABLE_NAME);
    Long earlier = seen.add(List.of(key, table), usage.hashCode());
    if (earlier != null && earlier != usage.hashCode()) {
      throw row.invalid(
          ExportColumn.TABLE_NAME,
          "has other figures for %s in an earlier row, so this one may add to it or replace it. Import each export as a file of its own, or use queries/bigquery/storage-usage.sql"
              .formatted(key.day()));
    }
    return earlier != null;
  }

  private static StorageUsage sum(StorageUsage first, StorageUsage second) {
    return new StorageUsage(
        first.day(),
        first.project(),
        first.location(),
        first.dataset(),
        first.activeLogical() + second.activeLogical(),
        first.longTermLogical() + second.longTermLogical(),
        first.activePhysical() + second.activePhysical(),
        first.longTermPhysical() + second.longTermPhysical());
  }

  public List<StorageUsage> days() {
    return List.copyOf(days.values());
  }
}
