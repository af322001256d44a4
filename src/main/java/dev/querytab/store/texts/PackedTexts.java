package dev.querytab.store.texts;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;

/** A table of packed texts, with the table of their dictionaries. */
enum PackedTexts {
  STORED("query_texts", "text_dictionaries"),
  STAGED("staged_texts", "staged_dictionaries");

  /** The driver holds a whole result in memory, so a long run of texts is read in pages. */
  private static final int PAGE = 2048;

  private static final Cache<Long, TextDictionary> DICTIONARIES =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(6).build();

  final String table;
  private final String dictionaries;

  PackedTexts(String table, String dictionaries) {
    this.table = table;
    this.dictionaries = dictionaries;
  }

  /** One text, which can be unpacked until the action that was given it returns. */
  static final class Row {
    final int number;
    final long textId;
    final long fingerprint;
    private final TextDictionary dictionary;
    private final byte[] packed;
    private final ZstdDecompressCtx zstd;

    private Row(
        int number,
        long textId,
        long fingerprint,
        TextDictionary dictionary,
        byte[] packed,
        ZstdDecompressCtx zstd) {
      this.number = number;
      this.textId = textId;
      this.fingerprint = fingerprint;
      this.dictionary = dictionary;
      this.packed = packed;
      this.zstd = zstd;
    }

    void unpack(Consumer<String> knownLine, Consumer<String> other) {
      dictionary.unpack(zstd, packed, knownLine, other);
    }

    String text() {
      StringBuilder text = new StringBuilder();
      unpack(text::append, text::append);
      return text.toString();
    }
  }

  /** The numbers of the texts that meet a condition in SQL. */
  BitSet numbers(Handle handle, String condition) {
    BitSet numbers = new BitSet();
    handle
        .createQuery("SELECT number FROM " + table + " WHERE " + condition)
        .mapTo(int.class)
        .forEach(numbers::set);
    return numbers;
  }

  /** Gives the texts that have these numbers, in their order. */
  void forEach(Handle handle, BitSet numbers, Consumer<Row> action) {
    try (ZstdDecompressCtx zstd = new ZstdDecompressCtx()) {
      RowMapper<Row> mapper =
          (row, context) ->
              new Row(
                  row.getInt(1),
                  row.getLong(2),
                  row.getLong(3),
                  dictionary(handle, row.getLong(4)),
                  row.getBytes(5),
                  zstd);
      for (int first = numbers.nextSetBit(0), next; first >= 0; first = next) {
        BitSet page = new BitSet();
        next = first;
        for (int count = 0; count < PAGE && next >= 0; count++) {
          page.set(next);
          next = numbers.nextSetBit(next + 1);
        }
        handle
            .createQuery(
                "SELECT number, text_id, fingerprint, dictionary, packed FROM "
                    + table
                    + " WHERE "
                    + among(page)
                    + " ORDER BY number")
            .map(mapper)
            .forEach(action);
      }
    }
  }

  /**
   * The condition that a text has one of these numbers. Given a list, DuckDB would read them all.
   */
  static String among(BitSet numbers) {
    if (numbers.isEmpty()) {
      return "false";
    }
    int first = numbers.nextSetBit(0);
    int last = numbers.length() - 1;
    byte[] bits = numbers.get(first, last + 1).toByteArray();
    for (int index = 0; index < bits.length; index++) {
      bits[index] = (byte) (Integer.reverse(bits[index]) >>> 24);
    }
    return String.format(
        Locale.ROOT,
        "number BETWEEN %1$d AND %2$d AND get_bit(CAST(unhex('%3$s') AS BIT), least(greatest(number, %1$d), %2$d) - %1$d) = 1",
        first,
        last,
        HexFormat.of().formatHex(bits));
  }

  /** The number that the next text gets. */
  int nextNumber(Handle handle) {
    return handle
        .select("SELECT coalesce(max(number) + 1, 0) FROM " + table)
        .mapTo(int.class)
        .one();
  }

  /** Texts that are packed without a dictionary have the id 0. */
  TextDictionary dictionary(Handle handle, long id) {
    return id == 0
        ? TextDictionary.EMPTY
        : DICTIONARIES.get(
            id,
            key ->
                TextDictionary.read(
                    handle
                        .select("SELECT content FROM " + dictionaries + " WHERE dictionary = ?", id)
                        .mapTo(byte[].class)
                        .first()));
  }
}
