package dev.querytab.store;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Strings;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.texts.TextStaging;
import dev.querytab.store.texts.TextWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Brings a store up to the current schema by running the numbered files in
 * queries/store/migrations. A released migration is never edited: add a file with the next number.
 */
record Migrations(List<String> steps, boolean keepQueryText, Consumer<String> progress) {
  private static final String QUERY_TEXT = "migrations/009-query-text";

  static final List<String> ALL = numbered(BundledFiles.siblingsOf("store/" + QUERY_TEXT + ".sql"));

  /** A store remembers only how many steps it has run, so their numbers must count up from 001. */
  static List<String> numbered(List<String> fileNames) {
    List<String> steps = new ArrayList<>();
    for (String file : fileNames.stream().filter(name -> name.endsWith(".sql")).sorted().toList()) {
      String number = Strings.padStart(String.valueOf(steps.size() + 1), 3, '0');
      checkState(file.startsWith(number), "The migration %s should be number %s", file, number);
      steps.add("migrations/" + file.substring(0, file.lastIndexOf('.')));
    }
    return List.copyOf(steps);
  }

  static Migrations silent(List<String> steps, boolean keepQueryText) {
    return new Migrations(steps, keepQueryText, message -> {});
  }

  /** Each step commits together with its version row, so a crash leaves it done or not begun. */
  void apply(Handle handle, Path directory) {
    handle.execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER NOT NULL)");
    String query = "SELECT max(version) FROM schema_version";
    int current = handle.select(query).mapTo(Integer.class).findOne().orElse(0);
    if (current > steps.size()) {
      throw new StoreException(
          "The store in %s was written by a newer Querytab (store version %d; this one reads up to %d). Upgrade Querytab, or choose another --data directory. Nothing was changed."
              .formatted(directory, current, steps.size()));
    }
    // Each checkpoint would rewrite the texts of the rounds before it, to merge them.
    handle.execute("SET max_vacuum_tasks = 0");
    for (int version = current + 1; version <= steps.size(); version++) {
      int next = version;
      String step = steps.get(next - 1);
      // A new store has no text to work on.
      Consumer<Handle> finish = current == 0 ? transaction -> {} : prepare(handle, step);
      handle.useTransaction(
          transaction -> {
            Sql.runScript(transaction, step);
            finish.accept(transaction);
            transaction.execute("INSERT INTO schema_version VALUES (?)", next);
          });
    }
    handle.execute("RESET max_vacuum_tasks");
  }

  /** Does the long work that comes before a step, and returns the Java that completes the step. */
  private Consumer<Handle> prepare(Handle handle, String step) {
    if (step.equals(QUERY_TEXT)) {
      QueryTextMigration migration = QueryTextMigration.prepared(handle, keepQueryText, progress);
      return transaction -> migration.finish();
    }
    if (step.endsWith("-table-sizes")) {
      if (Sql.exists(handle, "FROM table_storage OFFSET 10000")) {
        progress.accept("Upgrading the store: rewriting table sizes.");
      }
      return transaction -> Sql.runScript(transaction, "sizes/derive");
    }
    if (step.endsWith("-drop-unpacked-texts")) {
      packTexts(handle);
    }
    return transaction -> {};
  }

  private void packTexts(Handle handle) {
    TextWriter writer = new TextWriter(handle);
    new UnpackedTexts(handle, "unpacked_texts", "SELECT text_id FROM query_texts")
        .forEachRound(
            "packed",
            progress,
            texts -> {
              try (TextStaging staging = new TextStaging(handle)) {
                texts.forEach(text -> staging.add(text.textId(), text.fingerprint(), text.text()));
              }
              writer.storeStaged();
            });
  }
}
