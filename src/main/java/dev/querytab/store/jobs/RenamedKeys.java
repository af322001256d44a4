package dev.querytab.store.jobs;

import dev.querytab.googlesql.text.StoredText;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.jdbi.v3.core.Handle;

/** Keeps a query's history in one piece, and within reach, after an upgrade changed its keys. */
public final class RenamedKeys {
  private RenamedKeys() {}

  /** With each fingerprint and origin as jobs are stored under it. */
  public static Filter present(Filter filter, Supplier<Handle> handle) {
    return new Filter(
        filter.period(),
        filter.conditions().stream().flatMap(condition -> present(condition, handle)).toList());
  }

  /** Several where a key has split. */
  public static Stream<Condition> present(Condition condition, Supplier<Handle> handle) {
    Dimension dimension = condition.dimension();
    if (dimension.kind() != Dimension.Kind.FINGERPRINT
        && dimension.kind() != Dimension.Kind.ORIGIN) {
      return Stream.of(condition);
    }
    List<String> present =
        handle
            .get()
            .createQuery(Sql.file("jobs/renamed-keys/present"))
            .bind("dimension", dimension.toString())
            .bind("former", condition.writtenValue())
            .mapTo(String.class)
            .list();
    return present.isEmpty()
        ? Stream.of(condition)
        : present.stream().map(value -> new Condition(dimension, value));
  }

  /** Gives staged runs the fingerprint that earlier runs of their query are stored under. */
  static void applyToStaged(Store store, Handle transaction) {
    if (!transaction.createQuery(Sql.file("jobs/renamed-keys/any")).mapTo(boolean.class).one()) {
      return;
    }
    Sql.runScript(transaction, "jobs/renamed-keys/stage");
    List<Map.Entry<Long, Long>> forms =
        transaction
            .createQuery(Sql.file("jobs/renamed-keys/candidates"))
            .map(
                (row, context) ->
                    Map.entry(
                        row.getLong("fingerprint"),
                        new StoredText(row.getString("text")).fingerprintOnceMasked().value()))
            .list();
    try (DuckDBAppender rows = Sql.appender(transaction, "masked_forms")) {
      for (Map.Entry<Long, Long> form : forms) {
        rows.beginRow().append(form.getKey()).append(form.getValue()).endRow();
      }
      rows.flush();
    } catch (SQLException e) {
      throw new StoreException("Cannot match queries to their earlier runs: " + e.getMessage(), e);
    }
    Sql.runScript(transaction, "jobs/renamed-keys/claim");
    if (transaction.execute(Sql.file("jobs/renamed-keys/move-same-code")) > 0) {
      store.noteRewrite();
    }
  }
}
