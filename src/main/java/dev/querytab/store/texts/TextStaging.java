package dev.querytab.store.texts;

import com.google.common.collect.Lists;
import dev.querytab.googlesql.text.QueryReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Packs arriving texts into the connection's table staged_texts. As the store grows it tries a new
 * dictionary now and then, and changes to it if that packs clearly better.
 */
public final class TextStaging implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 2048;

  /** A dictionary is tried at this many texts, at four times as many, and so on. */
  private static final int FIRST_TRIAL = 256;

  private static final int MAX_BETWEEN_TRIALS = 1 << 16;
  private static final int MAX_EXAMPLES = 4096;
  private static final int MAX_CHARS_OF_EXAMPLES = 12 << 20;
  private static final int HELD_OUT_ONE_IN = 10;
  private static final double CLEARLY_SMALLER = 0.85;

  private final Handle handle;
  private final List<Appending> waiting = new ArrayList<>();
  private final Deque<String> latest = new ArrayDeque<>();
  private long latestChars;
  private TextDictionary.@Nullable Packer packer;
  private long dictionary;
  private int stored;
  private int staged;

  /**
   * Empties the staging tables. They hold their own dictionaries, which a restore cannot take away.
   */
  public TextStaging(Handle handle) {
    this.handle = handle;
    handle.execute("CREATE OR REPLACE TEMP TABLE staged_texts AS FROM query_texts LIMIT 0");
    handle.execute(
        "CREATE OR REPLACE TEMP TABLE staged_dictionaries AS FROM text_dictionaries LIMIT 0");
  }

  public void add(long textId, long fingerprint, String text) {
    TextDictionary.Packer current = packer == null ? start() : packer;
    int number = staged++;
    long packedWith = dictionary;
    boolean mayHoldAddress = TextDictionary.mayHoldAddress(text);
    byte[] packed = current.pack(text);
    waiting.add(
        rows ->
            rows.beginRow()
                .append(number)
                .append(textId)
                .append(fingerprint)
                .append(packedWith)
                .append(mayHoldAddress)
                .append(packed)
                .endRow());
    if (waiting.size() == ROWS_AT_ONCE) {
      flush();
    }
    int count = stored + staged;
    int trial = nextTrial(count);
    if (trial - count < MAX_EXAMPLES) {
      remember(text);
    }
    if (trial == count) {
      tryNewDictionary(current);
    }
  }

  private TextDictionary.Packer start() {
    stored = PackedTexts.STORED.nextNumber(handle);
    handle.execute(
        "INSERT INTO staged_dictionaries FROM text_dictionaries WHERE generation = (SELECT max(generation) FROM text_dictionaries) LIMIT 1");
    return useNewest();
  }

  private TextDictionary.Packer useNewest() {
    dictionary =
        handle
            .select("SELECT coalesce(arg_max(dictionary, generation), 0) FROM staged_dictionaries")
            .mapTo(long.class)
            .one();
    packer = PackedTexts.STAGED.dictionary(handle, dictionary).new Packer();
    return packer;
  }

  private static int nextTrial(int count) {
    int trial = FIRST_TRIAL;
    while (trial < count) {
      trial = Math.min(4 * trial, trial + MAX_BETWEEN_TRIALS);
    }
    return trial;
  }

  private void remember(String text) {
    latest.add(text);
    latestChars += text.length();
    while (latest.size() > MAX_EXAMPLES || latestChars > MAX_CHARS_OF_EXAMPLES) {
      latestChars -= latest.remove().length();
    }
  }

  private void tryNewDictionary(TextDictionary.Packer current) {
    List<String> examples = takeExamples();
    List<String> heldOut = examples.subList(0, examples.size() / HELD_OUT_ONE_IN);
    QueryReader masking = new QueryReader(false);
    // Retention drops texts but not their dictionary, so it learns no literal or comment.
    TextDictionary learned =
        TextDictionary.learn(
            examples.subList(heldOut.size(), examples.size()).stream()
                .map(text -> masking.read(text).keptText().get())
                .toList());
    try (TextDictionary.Packer rival = learned.new Packer()) {
      if (packedSize(rival, heldOut) >= CLEARLY_SMALLER * packedSize(current, heldOut)) {
        return;
      }
    }
    byte[] content = learned.content();
    handle.execute(
        "INSERT INTO staged_dictionaries SELECT ?, coalesce(max(generation), 0) + 1, ? FROM staged_dictionaries",
        TextDictionary.idOf(content),
        content);
    current.close();
    useNewest();
  }

  /** The newest texts first. A small batch adds stored ones to its own. */
  private List<String> takeExamples() {
    List<String> own = List.copyOf(latest);
    if (staged < MAX_EXAMPLES && latestChars < MAX_CHARS_OF_EXAMPLES) {
      latest.clear();
      latestChars = 0;
      BitSet newest = new BitSet();
      newest.set(Math.max(0, stored + staged - MAX_EXAMPLES), stored);
      PackedTexts.STORED.forEach(handle, newest, row -> remember(row.text()));
      own.forEach(this::remember);
    }
    return Lists.reverse(List.copyOf(latest));
  }

  private static long packedSize(TextDictionary.Packer packer, List<String> texts) {
    return texts.stream().mapToLong(text -> packer.pack(text).length).sum();
  }

  private void flush() {
    List<Appending> rows = List.copyOf(waiting);
    waiting.clear();
    Appending.to(handle, "staged_texts", rows);
  }

  /** Makes the rows visible to queries. It may be called again. */
  @Override
  public void close() {
    latest.clear();
    if (packer != null) {
      packer.close();
    }
    if (!waiting.isEmpty()) {
      flush();
    }
  }
}
