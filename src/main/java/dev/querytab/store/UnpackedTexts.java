package dev.querytab.store;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.querytab.model.format.Formats;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/**
 * Takes an upgrade through an older store's texts in rounds. Each round is committed, so an upgrade
 * that was stopped carries on from where it was.
 *
 * @param table has the texts
 * @param done a query for the text_id of those that need no more work
 */
record UnpackedTexts(Handle handle, String table, String done) {
  private static final int TEXTS_IN_A_ROUND = 8192;

  /** The driver holds a whole result in memory, and DuckDB reads this many rows in any case. */
  private static final int TEXTS_IN_A_PAGE = 2048;

  record Text(long textId, long fingerprint, String text) {}

  /** The work's name completes the report of progress, "10 of 20 query texts are". */
  void forEachRound(String work, Consumer<String> progress, Consumer<Iterable<Text>> round) {
    long all = count(table);
    for (long left = count(left()); left > 0; left = count(left())) {
      if (all >= TEXTS_IN_A_PAGE) {
        progress.accept(
            "Upgrading the store: %s of %s query texts are %s."
                .formatted(Formats.count(all - left), Formats.count(all), work));
      }
      handle.useTransaction(
          transaction -> {
            List<Long> rows =
                handle
                    .select(
                        "SELECT rowid FROM " + left() + " ORDER BY rowid LIMIT " + TEXTS_IN_A_ROUND)
                    .mapTo(long.class)
                    .list();
            round.accept(
                Iterables.concat(
                    Iterables.transform(Lists.partition(rows, TEXTS_IN_A_PAGE), this::page)));
          });
    }
  }

  private String left() {
    return table + " WHERE text_id NOT IN (" + done + ")";
  }

  private long count(String rows) {
    return handle.select("SELECT count(*) FROM " + rows).mapTo(long.class).one();
  }

  private Iterable<Text> page(List<Long> rows) {
    return handle
        .select(
            "SELECT text_id, fingerprint, text FROM " + table + " WHERE rowid BETWEEN ? AND ?",
            rows.get(0),
            rows.get(rows.size() - 1))
        .mapTo(Text.class);
  }
}
