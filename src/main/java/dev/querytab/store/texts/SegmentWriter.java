package dev.querytab.store.texts;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Writes one segment of the {@link WordIndex}. */
final class SegmentWriter {
  /** Beyond this, what is held is written out, and a word may get several rows. */
  private static final int MAX_BYTES_HELD = 48 << 20;

  private static final int BYTES_OF_AN_ENTRY = 130;

  private final Handle handle;
  private final WordIndex.Segment segment;
  private final Map<String, Postings> words = new HashMap<>();

  /** Spares splitting a dictionary's line again in each text that has it. */
  private final IdentityHashMap<String, Postings[]> wordsOfLine = new IdentityHashMap<>();

  private long bytesHeld;

  private SegmentWriter(Handle handle, WordIndex.Segment segment) {
    this.handle = handle;
    this.segment = segment;
  }

  static void write(Handle handle, WordIndex.Segment segment) {
    SegmentWriter writer = new SegmentWriter(handle, segment);
    PackedTexts.STORED.forEach(handle, segment.numbers(), writer::add);
    writer.flush();
  }

  private void add(PackedTexts.Row text) {
    int number = text.number - segment.firstNumber();
    text.unpack(
        line -> {
          for (Postings word : wordsOfLine.computeIfAbsent(line, this::postingsOfWords)) {
            add(word, number);
          }
        },
        other -> Phrase.forEachWord(other, word -> add(postings(word), number)));
    if (bytesHeld > MAX_BYTES_HELD) {
      flush();
    }
  }

  private void add(Postings word, int number) {
    bytesHeld += word.add(number);
  }

  private Postings[] postingsOfWords(String line) {
    Set<Postings> found = new LinkedHashSet<>();
    Phrase.forEachWord(line, word -> found.add(postings(word)));
    bytesHeld += BYTES_OF_AN_ENTRY;
    return found.toArray(Postings[]::new);
  }

  private Postings postings(String word) {
    return words.computeIfAbsent(
        word,
        key -> {
          bytesHeld += BYTES_OF_AN_ENTRY + key.length();
          return new Postings();
        });
  }

  private void flush() {
    Appending.to(
        handle,
        "text_words",
        Iterables.transform(
            words.entrySet(),
            word ->
                rows ->
                    rows.beginRow()
                        .append(segment.firstNumber())
                        .append(word.getKey())
                        .append(word.getValue().bytes())
                        .endRow()));
    words.clear();
    wordsOfLine.clear();
    bytesHeld = 0;
  }
}
