package dev.querytab.store.texts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.store.Store;
import dev.querytab.store.StoreFileBytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each text's id and fingerprint are its place in the list. */
class QueryTextsTest {
  private static final List<String> NAMES = List.of("order", "Plan", "größe", "売上", "day", "id");

  private final Store store = Store.inMemory();
  private final Handle handle = store.connection();
  private final Random random = new Random(1);
  private final List<String> texts = new ArrayList<>();

  @AfterEach
  void close() {
    handle.close();
    store.close();
  }

  private void store(List<String> batch) {
    try (TextStaging staging = new TextStaging(handle)) {
      for (String text : batch) {
        staging.add(texts.size(), texts.size(), text);
        texts.add(text);
      }
    }
    handle.useTransaction(transaction -> new TextWriter(transaction).storeStaged());
    handle.execute(
        """
        INSERT INTO query_shapes (fingerprint, name, sample_text_id)
        SELECT fingerprint, '', text_id FROM staged_texts""");
  }

  private List<String> madeUp(int count) {
    return IntStream.range(0, count).mapToObj(unused -> madeUp()).toList();
  }

  private String madeUp() {
    StringBuilder sql = new StringBuilder("SELECT\n");
    for (int field : random.ints(6, 0, 200).toArray()) {
      sql.append(
          "  SUM(t.%s_%s) AS total_%d,\n"
              .formatted(NAMES.get(field % 6), NAMES.get(field / 6 % 6), field));
    }
    return sql + "FROM `shop.t" + random.nextInt(3000) + "` AS t";
  }

  private long number(String query) {
    return handle.select(query).mapTo(long.class).one();
  }

  private Set<Integer> matches() {
    return handle.select("FROM " + TextSearch.MATCHES).mapTo(int.class).set();
  }

  private Set<Integer> find(String sql) {
    new TextSearch(handle, sql).findAll();
    return matches();
  }

  private static String key(int place) {
    return new Fingerprint(place).toString();
  }

  @Test
  void everyTextComesBackAsItWasThroughChangesOfDictionary() {
    store(madeUp(200));
    // Too small to learn from by itself.
    store(madeUp(60));
    assertThat(number("SELECT count(*) FROM text_dictionaries")).isOne();
    store(List.of("", "\n\n", "a\r\nb\0ÿ😀\n", "SELECT " + "x, ".repeat(400_000)));
    store(madeUp(2500));

    Map<String, String> samples = new HashMap<>();
    new QueryTexts(handle)
        .forEachSample(
            IntStream.range(0, 3000).mapToObj(QueryTextsTest::key).toList(), samples::put);
    assertThat(samples).hasSameSizeAs(texts);
    assertThat(IntStream.range(0, texts.size()))
        .allMatch(place -> texts.get(place).equals(samples.get(key(place))));
    assertThat(new QueryTexts(handle).text(1000)).contains(texts.get(1000));
    assertThat(new QueryTexts(handle).sample(key(3000))).isEmpty();
    // Of some 250 bytes, with six lines that others have too.
    assertThat(number("SELECT max(octet_length(packed)) FROM query_texts WHERE number > 2000"))
        .isLessThan(80);
  }

  @Test
  void searchFindsWhatReadingEveryTextWould() {
    // A segment of 256 is replaced by one of 4,096; then come a small one, and texts in none.
    store(madeUp(300));
    store(madeUp(4100));
    assertThat(handle.select("SELECT size FROM text_segments").mapTo(int.class))
        .containsExactly(4096, 256);
    Pattern spacing = Pattern.compile("[\\s`]");
    List<String> bare =
        texts.stream()
            .map(text -> spacing.matcher(text).replaceAll("").toLowerCase(Locale.ROOT))
            .toList();
    for (int round = 0; round < 25; round++) {
      String text = texts.get(random.nextInt(texts.size()));
      int length = 3 + random.nextInt(round % 2 == 0 ? 6 : 50);
      int start = random.nextInt(text.length() - length + 1);
      String piece = text.substring(start, start + length);
      String wanted = spacing.matcher(piece).replaceAll("").toLowerCase(Locale.ROOT);
      assertThat(find(piece.replace("SUM(", "sum (\n").replace("ö", "Ö").replace("`", "")))
          .as(piece)
          .isEqualTo(
              IntStream.range(0, texts.size())
                  .filter(place -> bare.get(place).contains(wanted))
                  .boxed()
                  .collect(Collectors.toSet()));
    }
    assertThat(find("total_7 SELECT")).isEmpty();
  }

  @Test
  void aQuickSearchReadsTheCostliestAndCountsTheRest() {
    store(
        IntStream.range(0, 1024)
            .mapToObj(n -> (n % 2 == 0 ? "SELECT a, b FROM t" : "SELECT b, a FROM t") + n)
            .toList());
    List<Long> costliest = LongStream.range(100, 500).boxed().toList();
    assertThat(new TextSearch(handle, "select a, b").findFirst(limit -> costliest))
        .isEqualTo(1024 - 500);
    assertThat(matches()).hasSize(250).contains(100, 498, 924, 1022);
    // The index settles a single word.
    assertThat(new TextSearch(handle, "ELEC").findFirst(limit -> List.of())).isZero();
    assertThat(matches()).hasSize(1024);
  }

  @Test
  void aTextThatIsChangedOrDroppedLeavesNothingInTheIndexOrADictionary() {
    String shared =
        "SELECT total AS `ada%40example.com`\nFROM others WHERE password = 'correcthorse'\n";
    store(IntStream.range(0, 300).mapToObj(n -> (n % 3 == 0 ? shared : "") + madeUp()).toList());
    assertThat(StoreFileBytes.dictionaries(handle))
        .contains("password")
        .doesNotContain("ada", "correcthorse");
    assertThat(words()).contains("ada", "correcthorse");

    PlainTexts.STORED.unpack(handle, "may_hold_address");
    handle.execute("UPDATE plain_texts SET text = replace(text, 'ada', 'former'), changed = true");
    PlainTexts.STORED.putBack(handle);
    assertThat(words()).doesNotContain("ada");
    assertThat(find("former%40example")).hasSize(100);
    assertThat(new QueryTexts(handle).text(297)).contains(texts.get(297).replace("ada", "former"));

    handle.execute("DELETE FROM query_shapes WHERE fingerprint % 3 = 0");
    new TextWriter(handle).dropUnused();
    assertThat(words()).doesNotContain("correcthorse");
    assertThat(find("select")).hasSize(200);
  }

  private List<String> words() {
    return handle.select("SELECT word FROM text_words").mapTo(String.class).list();
  }
}
