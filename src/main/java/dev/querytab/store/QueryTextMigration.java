package dev.querytab.store;

import dev.querytab.config.AttributionRules;
import dev.querytab.googlesql.text.CacheBlocker;
import dev.querytab.googlesql.text.ErrorRedactor;
import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.googlesql.text.StoredText;
import dev.querytab.model.format.Formats;
import dev.querytab.model.tools.ToolSignature;
import dev.querytab.model.tools.ToolUse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The part of migration 009 that needs the lexer: it masks again what 0.2.0 stored, and moves all
 * that is known of a query to its new fingerprint.
 */
final class QueryTextMigration {
  private static final String TASK = "upgrade the stored query texts";
  private static final int ROWS_AT_ONCE = 256;
  private static final int ROWS_BETWEEN_NOTICES = 40 * ROWS_AT_ONCE;

  /** The columns that quote fingerprints, findings' ids or queries' names, by table. */
  private static final Map<String, List<String>> MENTIONS =
      Map.of(
          "findings", List.of("promise"),
          "fixes", List.of("promise"),
          "mutes", List.of("subject"),
          "budgets", List.of("fields"),
          "alerts", List.of("subject", "text", "path"),
          "alert_keys", List.of("lines"),
          "outbox", List.of("payload"));

  private record OldFailure(
      long failureRow, @Nullable String errorReason, @Nullable String errorMessage) {}

  private record OldText(long textId, String text, boolean refused) {}

  private record Renaming(String former, String present) {}

  private record Mention(long rowId, String value) {}

  private record NewText(
      long oldId, StoredText old, QueryFacts facts, String kept, boolean changedForm) {}

  private final Handle handle;
  private final boolean keepText;
  private final QueryReader reader;
  private final List<ToolSignature> signatures = AttributionRules.bundledSignatures();

  private QueryTextMigration(Handle handle, boolean keepText) {
    this.handle = handle;
    this.keepText = keepText;
    this.reader = new QueryReader(keepText);
  }

  /**
   * Masking cannot be undone, and the first command after an upgrade may lack the server's
   * settings. So a store whose newest text is unmasked stays unmasked.
   */
  static void run(Handle transaction, boolean keepText, Consumer<String> progress) {
    boolean lastWrittenWhole =
        transaction
            .createQuery(Sql.file("migrations/009/newest-unmasked"))
            .mapTo(String.class)
            .withStream(texts -> texts.map(StoredText::new).anyMatch(StoredText::showsLiterals));
    new QueryTextMigration(transaction, keepText || lastWrittenWhole).run(progress);
  }

  private void run(Consumer<String> progress) {
    Sql.runScript(handle, "migrations/009/stage");
    rereadFailures();
    Sql.runScript(handle, "migrations/009/find-refused");
    rereadTexts(progress);
    Sql.runScript(handle, "migrations/009/tools");
    Sql.runScript(handle, "migrations/009/queries");
    Sql.runScript(handle, "migrations/009/findings");
    rewriteMentions();
    Sql.runScript(handle, "migrations/009/finish");
  }

  private void rereadFailures() {
    try (StagingTable failures = new StagingTable(handle, "new_failures", TASK)) {
      forEachRow(
          "old_failures",
          Sql.file("migrations/009/failures"),
          OldFailure.class,
          failure -> failures.add(failure, this::appendFailure));
    }
  }

  private void appendFailure(DuckDBAppender row, OldFailure failure) throws SQLException {
    String message = failure.errorMessage();
    row.append(failure.failureRow())
        .append(message == null || keepText ? message : ErrorRedactor.maskedMessage(message))
        .append(ErrorRedactor.textRefused(failure.errorReason(), message));
  }

  /** Reading a text is most of the work, so each page of texts is read on all cores. */
  private void rereadTexts(Consumer<String> progress) {
    long last = lastRow("query_texts");
    try (StagingTable texts = new StagingTable(handle, "new_texts", TASK);
        StagingTable reread = new StagingTable(handle, "reread", TASK)) {
      for (long first = 0; first <= last; first += ROWS_AT_ONCE) {
        if (last >= ROWS_AT_ONCE && first % ROWS_BETWEEN_NOTICES == 0) {
          progress.accept(
              "Upgrading the store: "
                  + Formats.count(first)
                  + " of "
                  + Formats.count(last + 1)
                  + " query texts are done.");
        }
        List<OldText> page = page(first, Sql.file("migrations/009/texts"), OldText.class);
        for (NewText text : page.parallelStream().map(this::reread).toList()) {
          texts.add(
              text, (row, each) -> row.append(each.facts().keptTextHash()).append(each.kept()));
          reread.add(text, this::appendFacts);
        }
      }
    }
  }

  private NewText reread(OldText old) {
    QueryFacts facts = reader.read(old.text(), old.refused());
    StoredText stored = new StoredText(old.text());
    return new NewText(
        old.textId(),
        stored,
        facts,
        facts.keptText().get(),
        stored.changedForm(facts.fingerprint()));
  }

  private void appendFacts(DuckDBAppender row, NewText text) throws SQLException {
    QueryFacts facts = text.facts();
    StoredText old = text.old();
    CacheBlocker blocker = facts.cacheBlocker();
    ToolUse tool = ToolUse.inComments(signatures, facts.comments());
    row.append(text.oldId())
        .append(facts.keptTextHash())
        .append(facts.fingerprint().value())
        .append(text.changedForm())
        .append(old.lostEmbeddedSql())
        .append(old.mayHaveLostOrdinals())
        .append(old.misquoted())
        .append(facts.name())
        .append(blocker == null ? null : blocker.cause().name())
        .append(blocker == null ? null : blocker.culprit())
        .append(facts.namesMasked())
        .append(tool == null ? null : tool.tool())
        .append(tool == null ? null : tool.origin());
  }

  private void rewriteMentions() {
    PhraseReplacer renamed = new PhraseReplacer();
    handle
        .createQuery(Sql.file("migrations/009/renamed"))
        .mapTo(Renaming.class)
        .forEach(renaming -> renamed.add(renaming.former(), renaming.present()));
    MENTIONS.forEach(
        (table, columns) -> columns.forEach(column -> rewrite(table, column, renamed)));
  }

  private void rewrite(String table, String column, PhraseReplacer renamed) {
    Map<String, String> place = Map.of("<table>", table, "<column>", column);
    forEachRow(
        table,
        Sql.filled("migrations/009/mentions", place),
        Mention.class,
        old -> {
          String value = renamed.applyTo(old.value());
          if (!value.equals(old.value())) {
            handle
                .createUpdate(Sql.filled("migrations/009/set-mention", place))
                .bind("value", value)
                .bind("row", old.rowId())
                .execute();
          }
        });
  }

  /** Reads a page at a time, since the driver holds a whole result in memory. */
  private <T> void forEachRow(String table, String query, Class<T> type, Consumer<T> action) {
    long last = lastRow(table);
    for (long first = 0; first <= last; first += ROWS_AT_ONCE) {
      page(first, query, type).forEach(action);
    }
  }

  private long lastRow(String table) {
    return handle
        .createQuery(Sql.filled("migrations/009/last-row", Map.of("<table>", table)))
        .mapTo(long.class)
        .one();
  }

  private <T> List<T> page(long first, String query, Class<T> type) {
    Map<String, Long> rows = Map.of("first", first, "end", first + ROWS_AT_ONCE);
    return handle.createQuery(query).bindMap(rows).mapTo(type).list();
  }
}
