package dev.querytab.model.catalog;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The options of a table that bear on its cost. Null means that the option is not set. */
public record TableOptions(
    @Nullable Instant expiresAt,
    @Nullable Double partitionExpirationDays,
    boolean requirePartitionFilter) {
  public static final TableOptions NONE = new TableOptions(null, null, false);
}
