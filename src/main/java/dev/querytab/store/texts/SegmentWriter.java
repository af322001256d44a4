package dev.querytab.store.texts;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Writes one segment of the {@link WordIndex}. */
final class SegmentWriter {
  /** Beyond this, what is held is written out, and a word may get several rows. */
  private static final int MAX_BYTES_HELD = 48 << 20;

  private static final int BYTES_OF_AN_ENTRY = 130;

  private final Handle handle;
  private final WordIndex.Segment segment;
  private final Map<String, Postings> words = new HashMap<>();

  /** A dictionary's line is split into words only once, at the end. */
  private final IdentityHashMap<String, Postings> lines = new IdentityHashMap<>();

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
        line -> add(lines, line, number),
        other -> Phrase.forEachWord(other, word -> add(words, word, number)));
    if (bytesHeld > MAX_BYTES_HELD) {
      flush();
    }
  }

  private void add(Map<String, Postings> postings, String key, int number) {
    Postings texts = postings.get(key);
    if (texts == null) {
      texts = new Postings();
      postings.put(key, texts);
      bytesHeld += BYTES_OF_AN_ENTRY + key.length();
    }
    bytesHeld += texts.add(number);
  }

  private void flush() {
    Map<String, List<Postings>> inLines = new HashMap<>();
    lines.forEach(
        (line, texts) ->
            Phrase.forEachWord(
                line, word -> inLines.computeIfAbsent(word, key -> new ArrayList<>(2)).add(texts)));
    inLines.forEach(
        (word, parts) ->
            words.merge(
                word,
                Postings.union(parts),
                (some, others) -> Postings.union(List.of(some, others))));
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
    lines.clear();
    bytesHeld = 0;
  }
}
