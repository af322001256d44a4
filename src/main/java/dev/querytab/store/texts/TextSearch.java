package dev.querytab.store.texts;

import dev.querytab.googlesql.text.QueryReader;
import dev.querytab.store.texts.Phrase.Word;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Finds the queries whose text has a piece of SQL, plain or masked, in any case, spacing or
 * backticks. The index says which texts have its words. That settles a search for one word; for
 * more, those texts are read.
 */
public final class TextSearch {
  /**
   * The connection's temporary table, with one column, that gets the fingerprints. It has repeats.
   */
  public static final String MATCHES = "matched_queries";

  /** By a quick search. */
  public static final int TEXTS_READ = 500;

  private static final int WORDS_LOOKED_UP = 8;

  /**
   * Shorter parts of a word are in so many words that they are looked up only if there is no other.
   */
  private static final int SHORTEST_PART = 4;

  private final Handle handle;
  private final List<Phrase> forms;
  private final BitSet matches = new BitSet();

  /** The texts that may match, and have not been read. */
  private final BitSet open = new BitSet();

  public TextSearch(Handle handle, String sql) {
    this.handle = handle;
    String masked = new QueryReader(false).read(sql).keptText().get();
    // A masked literal alone would match every query that has one.
    this.forms =
        (masked.chars().anyMatch(Character::isLetter) ? Stream.of(sql, masked) : Stream.of(sql))
            .map(Phrase::of)
            .filter(form -> !form.folded().isEmpty())
            .distinct()
            .toList();
    if (!forms.isEmpty()) {
      consultIndex();
    }
  }

  private void consultIndex() {
    WordIndex index = new WordIndex(handle);
    Map<Word, BitSet> textsWith =
        index.lookUp(forms.stream().flatMap(form -> telling(form).stream()).toList());
    int end = index.end();
    for (Phrase form : forms) {
      BitSet texts = new BitSet();
      texts.set(0, end);
      List<Word> known = form.words().stream().filter(textsWith::containsKey).toList();
      known.forEach(word -> texts.and(textsWith.get(word)));
      boolean settled = known.size() == 1 && known.get(0).text().equals(form.folded());
      (settled ? matches : open).or(texts);
    }
    open.andNot(matches);
    read(PackedTexts.STORED.numbers(handle, "number >= " + end));
  }

  /** The longest words, which tend to be the rarest. */
  private static List<Word> telling(Phrase form) {
    List<Word> words = form.words();
    return words.stream()
        .distinct()
        .filter(word -> word.whole() || word.text().length() >= SHORTEST_PART || words.size() == 1)
        .sorted(Comparator.comparingInt(word -> -word.text().length()))
        .limit(WORDS_LOOKED_UP)
        .toList();
  }

  /** Fills {@link #MATCHES}, however many texts that takes reading. */
  public void findAll() {
    read(open);
    publish(matches);
  }

  /**
   * Fills {@link #MATCHES} quickly. If too many texts may match, only some are read.
   *
   * @param costliest gives that many of the queries that are in {@link #MATCHES} when it is called
   * @return how many texts that may match were not read, leaving out those of matched queries
   */
  public int findFirst(IntFunction<List<Long>> costliest) {
    if (open.cardinality() <= TEXTS_READ) {
      findAll();
      return 0;
    }
    publish(open);
    // A query can have thousands of texts, so each query's newest comes before any query's second.
    BitSet chosen =
        PackedTexts.STORED.numbers(
            handle,
            "%s AND fingerprint IN %s ORDER BY row_number() OVER (PARTITION BY fingerprint ORDER BY number DESC), number LIMIT %s"
                .formatted(
                    PackedTexts.among(open),
                    QueryTexts.list(costliest.apply(TEXTS_READ)),
                    TEXTS_READ));
    for (int number = open.length(), room = TEXTS_READ - chosen.cardinality(); room > 0; ) {
      number = open.previousSetBit(number - 1);
      room -= chosen.get(number) ? 0 : 1;
      chosen.set(number);
    }
    read(chosen);
    publish(matches);
    return handle
        .createQuery(
            "SELECT count(*) FROM query_texts ANTI JOIN "
                + MATCHES
                + " USING (fingerprint) WHERE "
                + PackedTexts.among(open))
        .mapTo(int.class)
        .one();
  }

  private void read(BitSet numbers) {
    PackedTexts.STORED.forEach(
        handle,
        numbers,
        row -> {
          Phrase text = Phrase.of(row.text());
          matches.set(row.number, forms.stream().anyMatch(form -> form.isIn(text)));
        });
    open.andNot(numbers);
  }

  private void publish(BitSet numbers) {
    handle.execute(
        "CREATE OR REPLACE TEMP TABLE "
            + MATCHES
            + " AS SELECT fingerprint FROM query_texts WHERE "
            + PackedTexts.among(numbers));
  }
}
