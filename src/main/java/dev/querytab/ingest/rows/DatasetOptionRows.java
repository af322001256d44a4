package dev.querytab.ingest.rows;

import dev.querytab.model.catalog.DatasetOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads rows of SCHEMATA_OPTIONS, or the same options as columns of export-storage.sql. */
public final class DatasetOptionRows extends NamedRows<DatasetOptions> {
  private final Map<String, DatasetOptions> datasets = new HashMap<>();

  public DatasetOptionRows(@Nullable String project) {
    super(project);
  }

  /** Whether the row holds one of these options, as opposed to the billing model or another. */
  public static boolean holdsOption(ExportRow row) {
    return Stream.of(
            ExportColumn.MAX_TIME_TRAVEL_HOURS,
            ExportColumn.DEFAULT_TABLE_EXPIRATION_DAYS,
            ExportColumn.DEFAULT_PARTITION_EXPIRATION_DAYS)
        .anyMatch(option -> OptionValues.find(row, option).isPresent());
  }

  @Override
  public void accept(ExportRow row) {
    String dataset = dataset(row);
    DatasetOptions before = datasets.getOrDefault(dataset, DatasetOptions.NONE);
    datasets.put(
        dataset,
        new DatasetOptions(
            OptionValues.timeTravelHours(row, ExportColumn.MAX_TIME_TRAVEL_HOURS)
                .orElse(before.timeTravelHours()),
            OptionValues.days(row, ExportColumn.DEFAULT_TABLE_EXPIRATION_DAYS)
                .orElse(before.tableExpirationDays()),
            OptionValues.days(row, ExportColumn.DEFAULT_PARTITION_EXPIRATION_DAYS)
                .orElse(before.partitionExpirationDays())));
  }

  @Override
  public Map<String, DatasetOptions> byName() {
    return datasets;
  }
}
