package dev.querytab.store;

import dev.querytab.config.AttributionRules;
import java.nio.file.Path;

/** Moved to the maintenance package. */
public final class Backups {
  private Backups() {}

  public static void save(Store store, Path file) {
    dev.querytab.store.maintenance.Backups.save(store, file);
  }

  public static void restore(
      Store store, Path file, Path directory, AttributionRules attribution, boolean replace) {
    dev.querytab.store.maintenance.Backups.restore(store, file, directory, attribution, replace);
  }
}
