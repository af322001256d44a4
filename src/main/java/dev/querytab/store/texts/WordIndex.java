package dev.querytab.store.texts;

import com.google.common.collect.Sets;
import dev.querytab.store.texts.Phrase.Word;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Which stored texts have each word. It is kept in segments of consecutive texts: as many large
 * ones as fit, then smaller ones. The last few texts are in none, so most writes add nothing to it.
 */
record WordIndex(Handle handle) {
  private static final List<Integer> SEGMENT_SIZES = List.of(1 << 16, 1 << 12, 1 << 8);

  /** Letters that are in more words than this rule out too few texts to be worth looking up. */
  private static final int MAX_ROWS = 100_000;

  record Segment(int firstNumber, int size) {
    BitSet numbers() {
      BitSet numbers = new BitSet();
      numbers.set(firstNumber, firstNumber + size);
      return numbers;
    }
  }

  /** Indexes what has been stored, or has changed, since the last call. */
  void catchUp() {
    Set<Segment> wanted = new LinkedHashSet<>();
    int end = PackedTexts.STORED.nextNumber(handle);
    int first = 0;
    for (int size : SEGMENT_SIZES) {
      for (; end - first >= size; first += size) {
        wanted.add(new Segment(first, size));
      }
    }
    Set<Segment> present = segments();
    Sets.difference(present, wanted).forEach(this::drop);
    for (Segment segment : Sets.difference(wanted, present)) {
      handle.execute(
          "INSERT INTO text_segments VALUES (?, ?)", segment.firstNumber(), segment.size());
      SegmentWriter.write(handle, segment);
    }
  }

  /** After these texts were changed or deleted, so that their old words do not stay. */
  void rewrite(BitSet numbers) {
    segments().stream()
        .filter(segment -> segment.numbers().intersects(numbers))
        .forEach(this::drop);
    catchUp();
  }

  private Set<Segment> segments() {
    return handle.select("FROM text_segments").mapTo(Segment.class).set();
  }

  private void drop(Segment segment) {
    handle.execute("DELETE FROM text_segments WHERE first_number = ?", segment.firstNumber());
    handle.execute("DELETE FROM text_words WHERE first_number = ?", segment.firstNumber());
  }

  /** The texts from this number on are not indexed. */
  int end() {
    return handle
        .select("SELECT coalesce(max(first_number + size), 0) FROM text_segments")
        .mapTo(int.class)
        .one();
  }

  /** The indexed texts that have each word. One that is too common to look up is left out. */
  Map<Word, BitSet> lookUp(Collection<Word> words) {
    Map<Boolean, List<Word>> byWholeness =
        words.stream().distinct().collect(Collectors.partitioningBy(Word::whole));
    Map<Word, BitSet> found = new HashMap<>();
    byWholeness.values().stream()
        .filter(some -> !some.isEmpty())
        .forEach(some -> found.putAll(scan(some)));
    return found;
  }

  private Map<Word, BitSet> scan(List<Word> words) {
    Map<Word, BitSet> found = new HashMap<>();
    List<String> tests = new ArrayList<>();
    for (Word word : words) {
      found.put(word, new BitSet());
      tests.add(word.whole() ? "word = ?" : word.function() + "(word, ?)");
    }
    int rows =
        handle
            .select(
                "SELECT word, first_number, texts FROM text_words WHERE "
                    + String.join(" OR ", tests)
                    + " LIMIT "
                    + MAX_ROWS,
                words.stream().map(Word::text).toArray())
            .scanResultSet(
                (result, context) -> {
                  ResultSet row = result.get();
                  int count = 0;
                  for (; row.next(); count++) {
                    String stored = row.getString(1);
                    for (Map.Entry<Word, BitSet> word : found.entrySet()) {
                      if (word.getKey().matches(stored)) {
                        Postings.read(row.getBytes(3), row.getInt(2), word.getValue());
                      }
                    }
                  }
                  return count;
                });
    return rows < MAX_ROWS ? found : Map.of();
  }
}
