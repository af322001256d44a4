package dev.querytab.store;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** Brings a store up to the current schema. A released migration is never edited: add another. */
record Migrations(List<String> steps, boolean keepQueryText, Consumer<String> progress) {
  private static final String QUERY_TEXT = "migrations/009-query-text";

  static final List<String> ALL =
      List.of(
          "migrations/001-first-schema",
          "migrations/002-alerts",
          "migrations/003-catalog",
          "migrations/004-findings",
          "migrations/005-capacity",
          "migrations/006-invoice",
          "migrations/007-upkeep",
          "migrations/008-scale",
          QUERY_TEXT,
          "migrations/010-safety",
          "migrations/011-fixes",
          "migrations/012-collection",
          "migrations/013-coverage",
          "migrations/014-billing");

  static Migrations silent(List<String> steps, boolean keepQueryText) {
    return new Migrations(steps, keepQueryText, message -> {});
  }

  /** Each runs in a transaction with its version row, so a crash leaves it done or not begun. */
  void apply(Handle handle, Path directory) {
    handle.execute(Sql.file("migrations/version-table"));
    int current = handle.createQuery(Sql.file("migrations/current-version")).mapTo(int.class).one();
    if (current > steps.size()) {
      throw new StoreException(
          "The store in %s was written by a newer Querytab (store version %d; this one reads up to %d). Upgrade Querytab, or choose another --data directory. Nothing was changed."
              .formatted(directory, current, steps.size()));
    }
    for (int version = current + 1; version <= steps.size(); version++) {
      int next = version;
      handle.useTransaction(
          transaction -> {
            Sql.runScript(transaction, steps.get(next - 1));
            // A new store has no text to read again.
            if (current > 0 && steps.get(next - 1).equals(QUERY_TEXT)) {
              QueryTextMigration.run(transaction, keepQueryText, progress);
            }
            transaction.execute(Sql.file("migrations/record-version"), next);
          });
    }
  }
}
