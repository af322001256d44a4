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
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * The part of migration 009 that needs the lexer: it masks again what 0.2.0 stored, and moves all
 * that is known of a query to its new fingerprint.
 */
final class QueryTextMigration {
  private static final String FILES = "migrations/009/";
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

  private record OldText(long id, String text, boolean refused) {}

  private record NewText(
      long oldId, StoredText old, QueryFacts facts, String kept, boolean changedForm) {}

  private interface RowReader {
    void read(ResultSet row) throws SQLException;
  }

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
   * settings. So a store whose newest text is whole stays so too.
   */
  static void run(Handle transaction, boolean keepText, Consumer<String> progress) {
    boolean lastWrittenWhole =
        transaction
            .createQuery(Sql.file(FILES + "newest-unmasked"))
            .mapTo(String.class)
            .withStream(texts -> texts.map(StoredText::new).anyMatch(StoredText::showsLiterals));
    try {
      new QueryTextMigration(transaction, keepText || lastWrittenWhole).run(progress);
    } catch (SQLException e) {
      throw new StoreException("Cannot upgrade the stored query texts: " + e.getMessage(), e);
    }
  }

  private void run(Consumer<String> progress) throws SQLException {
    Sql.runScript(handle, FILES + "stage");
    rereadFailures();
    Sql.runScript(handle, FILES + "find-refused");
    rereadTexts(progress);
    Sql.runScript(handle, FILES + "tools");
    Sql.runScript(handle, FILES + "queries");
    Sql.runScript(handle, FILES + "findings");
    rewriteMentions();
    Sql.runScript(handle, FILES + "finish");
  }

  private void rereadFailures() throws SQLException {
    try (DuckDBAppender failures = Sql.appender(handle, "new_failures")) {
      forEachRow(
          "old_failures",
          Sql.file(FILES + "failures"),
          row -> {
            String message = row.getString("error_message");
            failures
                .beginRow()
                .append(row.getLong("failure_row"))
                .append(
                    message == null || keepText ? message : ErrorRedactor.maskedMessage(message))
                .append(ErrorRedactor.textRefused(row.getString("error_reason"), message))
                .endRow();
          });
      failures.flush();
    }
  }

  /** Reading a text is most of the work, so each lot is read on all cores. */
  private void rereadTexts(Consumer<String> progress) throws SQLException {
    long last = lastRow("query_texts");
    try (DuckDBAppender texts = Sql.appender(handle, "new_texts");
        DuckDBAppender reread = Sql.appender(handle, "reread")) {
      for (long first = 0; first <= last; first += ROWS_AT_ONCE) {
        if (last >= ROWS_AT_ONCE && first % ROWS_BETWEEN_NOTICES == 0) {
          progress.accept(
              "Upgrading the store: "
                  + Formats.count(first)
                  + " of "
                  + Formats.count(last + 1)
                  + " query texts are done.");
        }
        List<OldText> lot =
            rowsFrom(first, Sql.file(FILES + "texts"))
                .map(
                    (row, context) ->
                        new OldText(
                            row.getLong("text_id"),
                            row.getString("text"),
                            row.getBoolean("refused")))
                .list();
        for (NewText text : lot.parallelStream().map(this::reread).toList()) {
          texts.beginRow().append(text.facts().keptTextHash()).append(text.kept()).endRow();
          append(reread, text);
        }
      }
      texts.flush();
      reread.flush();
    }
  }

  private NewText reread(OldText old) {
    QueryFacts facts = reader.read(old.text(), old.refused());
    StoredText stored = new StoredText(old.text());
    return new NewText(
        old.id(), stored, facts, facts.keptText().get(), stored.changedForm(facts.fingerprint()));
  }

  private void append(DuckDBAppender reread, NewText text) throws SQLException {
    QueryFacts facts = text.facts();
    StoredText old = text.old();
    CacheBlocker blocker = facts.cacheBlocker();
    ToolUse tool = ToolUse.inComments(signatures, facts.comments());
    reread
        .beginRow()
        .append(text.oldId())
        .append(facts.keptTextHash())
        .append(facts.fingerprint().value())
        .append(text.changedForm())
        .append(old.lostEmbeddedSql())
        .append(old.mayHaveLostOrdinals())
        .append(old.mistyped())
        .append(facts.name())
        .append(blocker == null ? null : blocker.cause().name())
        .append(blocker == null ? null : blocker.culprit())
        .append(facts.namesMasked())
        .append(tool == null ? null : tool.tool())
        .append(tool == null ? null : tool.origin())
        .endRow();
  }

  private void rewriteMentions() {
    PhraseReplacer renamed = new PhraseReplacer();
    handle
        .createQuery(Sql.file(FILES + "renamed"))
        .map((row, context) -> Map.entry(row.getString("former"), row.getString("present")))
        .forEach(pair -> renamed.add(pair.getKey(), pair.getValue()));
    MENTIONS.forEach(
        (table, columns) -> columns.forEach(column -> rewrite(table, column, renamed)));
  }

  private void rewrite(String table, String column, PhraseReplacer renamed) {
    Map<String, String> place = Map.of("<table>", table, "<column>", column);
    forEachRow(
        table,
        Sql.filled(FILES + "mentions", place),
        row -> {
          String old = row.getString("value");
          String value = renamed.applyTo(old);
          if (!value.equals(old)) {
            handle
                .createUpdate(Sql.filled(FILES + "set-mention", place))
                .bind("value", value)
                .bind("row", row.getLong("row_id"))
                .execute();
          }
        });
  }

  /** A few at a time, since a whole result is held in memory. */
  private void forEachRow(String table, String query, RowReader rowReader) {
    long last = lastRow(table);
    for (long first = 0; first <= last; first += ROWS_AT_ONCE) {
      rowsFrom(first, query)
          .reduceResultSet(
              0,
              (count, row, context) -> {
                rowReader.read(row);
                return count;
              });
    }
  }

  private long lastRow(String table) {
    return handle
        .createQuery(Sql.filled(FILES + "last-row", Map.of("<table>", table)))
        .mapTo(long.class)
        .one();
  }

  private Query rowsFrom(long first, String query) {
    return handle.createQuery(query).bind("first", first).bind("end", first + ROWS_AT_ONCE);
  }
}
