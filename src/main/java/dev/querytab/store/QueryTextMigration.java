package dev.querytab.store;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.querytab.config.AttributionRules;
import dev.querytab.googlesql.text.CacheBlocker;
import dev.querytab.googlesql.text.ErrorRedactor;
import dev.querytab.googlesql.text.QueryFacts;
import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.googlesql.text.StoredText;
import dev.querytab.model.tools.ToolSignature;
import dev.querytab.model.tools.ToolUse;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The part of migration 009 that needs the lexer: it masks again what 0.2.0 stored, and moves all
 * that is known of a query to its new fingerprint. Reading the texts takes long, so it comes first,
 * into tables of its own, and changes nothing that 0.2.0 reads.
 */
final class QueryTextMigration {
  private static final String TASK = "upgrade the stored query texts";
  private static final int ROWS_AT_ONCE = 256;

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
  static QueryTextMigration prepared(Handle handle, boolean keepText, Consumer<String> progress) {
    boolean lastWrittenWhole =
        handle
            .createQuery(Sql.file("migrations/009/newest-unmasked"))
            .mapTo(String.class)
            .withStream(texts -> texts.map(StoredText::new).anyMatch(StoredText::showsLiterals));
    QueryTextMigration migration = new QueryTextMigration(handle, keepText || lastWrittenWhole);
    migration.prepare(progress);
    return migration;
  }

  private void prepare(Consumer<String> progress) {
    Sql.runScript(handle, "migrations/009/stage");
    rereadFailures();
    Sql.runScript(handle, "migrations/009/find-refused");
    handle.useTransaction(
        transaction ->
            Sql.run(handle, "migrations/009/resume", Map.of("<keep>", String.valueOf(keepText))));
    new UnpackedTexts(handle, "query_texts", "SELECT old_id FROM reread")
        .forEachRound("read again", progress, this::rereadTexts);
  }

  /** Runs in the step's transaction. */
  void finish() {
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

  /** Reading a text is most of the work, so it is done on all cores. */
  private void rereadTexts(Iterable<UnpackedTexts.Text> round) {
    try (StagingTable texts = new StagingTable(handle, "round_texts", TASK);
        StagingTable reread = new StagingTable(handle, "round_reread", TASK)) {
      for (List<UnpackedTexts.Text> page : Iterables.partition(round, ROWS_AT_ONCE)) {
        Set<Long> refused =
            handle
                .createQuery("FROM refused_texts WHERE text_id IN (<ids>)")
                .defineList("ids", Lists.transform(page, UnpackedTexts.Text::textId))
                .mapTo(long.class)
                .set();
        for (NewText text :
            page.parallelStream()
                .map(old -> reread(old, refused.contains(old.textId())))
                .toList()) {
          texts.add(
              text, (row, each) -> row.append(each.facts().keptTextHash()).append(each.kept()));
          reread.add(text, this::appendFacts);
        }
      }
    }
    Sql.runScript(handle, "migrations/009/keep-round");
  }

  private NewText reread(UnpackedTexts.Text old, boolean refused) {
    QueryFacts facts = reader.read(old.text(), refused);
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
