package dev.querytab.model.catalog;

import org.jspecify.annotations.Nullable;

/** The options of a dataset that bear on its cost. Null means that the option is not set. */
public record DatasetOptions(
    int timeTravelHours,
    @Nullable Double tableExpirationDays,
    @Nullable Double partitionExpirationDays) {
  public static final DatasetOptions NONE = new DatasetOptions(168, null, null);
}
