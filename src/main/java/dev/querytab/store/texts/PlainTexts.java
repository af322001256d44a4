package dev.querytab.store.texts;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Unpacks some texts into the temporary table plain_texts, where SQL can read and change them, and
 * puts back those whose column "changed" it has set.
 */
public enum PlainTexts {
  STORED(PackedTexts.STORED),
  STAGED(PackedTexts.STAGED);

  private static final int TEXTS_AT_ONCE = 256;

  private final PackedTexts texts;

  PlainTexts(PackedTexts texts) {
    this.texts = texts;
  }

  /** The condition is SQL on the columns text_id and may_hold_address. */
  public void unpack(Handle handle, String condition) {
    handle.execute(
        "CREATE OR REPLACE TEMP TABLE plain_texts (number INTEGER, text_id BIGINT, text VARCHAR, changed BOOLEAN)");
    List<Appending> waiting = new ArrayList<>();
    texts.forEach(
        handle,
        texts.numbers(handle, condition),
        row -> {
          String text = row.text();
          waiting.add(
              rows ->
                  rows.beginRow()
                      .append(row.number)
                      .append(row.textId)
                      .append(text)
                      .append(false)
                      .endRow());
          if (waiting.size() == TEXTS_AT_ONCE) {
            Appending.to(handle, "plain_texts", waiting);
            waiting.clear();
          }
        });
    Appending.to(handle, "plain_texts", waiting);
  }

  private record Changed(int number, String text) {}

  public void putBack(Handle handle) {
    List<Integer> numbers =
        handle
            .select("SELECT number FROM plain_texts WHERE changed ORDER BY number")
            .mapTo(int.class)
            .list();
    if (numbers.isEmpty()) {
      return;
    }
    handle.execute("CREATE OR REPLACE TEMP TABLE repacked (number INTEGER, packed BLOB)");
    try (TextDictionary.Packer packer = TextDictionary.EMPTY.new Packer()) {
      for (List<Integer> page : Lists.partition(numbers, TEXTS_AT_ONCE)) {
        List<Changed> changed =
            handle
                .select(
                    "SELECT number, text FROM plain_texts WHERE changed AND number BETWEEN ? AND ?",
                    page.get(0),
                    page.get(page.size() - 1))
                .mapTo(Changed.class)
                .list();
        Appending.to(
            handle,
            "repacked",
            Lists.transform(
                changed,
                text ->
                    rows ->
                        rows.beginRow()
                            .append(text.number())
                            .append(packer.pack(text.text()))
                            .endRow()));
      }
    }
    handle.execute(
        "UPDATE "
            + texts.table
            + " AS texts SET dictionary = 0, packed = repacked.packed FROM repacked WHERE texts.number = repacked.number");
    if (this == STORED) {
      BitSet changed = new BitSet();
      numbers.forEach(changed::set);
      new WordIndex(handle).rewrite(changed);
    }
  }
}
