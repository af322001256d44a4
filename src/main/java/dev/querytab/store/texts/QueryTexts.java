package dev.querytab.store.texts;

import com.google.common.collect.Iterables;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.googlesql.text.QueryReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Reads stored SQL text. Nothing outside this package knows how it is stored. */
public record QueryTexts(Handle handle) {
  private static final int SAMPLES_AT_ONCE = 2000;

  /** A word, or any other character that matters to SQL. */
  private static final Pattern PIECE = Pattern.compile("\\w+|[^\\s`;]");

  private record Sample(long fingerprint, String text) {}

  public Optional<String> text(long textId) {
    return handle
        .select("SELECT text FROM query_texts WHERE text_id = ?", textId)
        .mapTo(String.class)
        .findFirst();
  }

  /** The text that stands for all of a query's runs. */
  public Optional<String> sample(String fingerprint) {
    List<String> found = new ArrayList<>();
    forEachSample(List.of(fingerprint), (key, text) -> found.add(text));
    return found.stream().findFirst();
  }

  /** Passes on the fingerprint and sample of each of these queries that has one, in any order. */
  public void forEachSample(Iterable<String> fingerprints, BiConsumer<String, String> action) {
    for (List<String> batch : Iterables.partition(fingerprints, SAMPLES_AT_ONCE)) {
      String values =
          batch.stream()
              .map(key -> String.valueOf(Fingerprint.parse(key).value()))
              .collect(Collectors.joining(","));
      handle
          .createQuery(
              """
              SELECT shapes.fingerprint, text
              FROM query_shapes AS shapes JOIN query_texts ON text_id = sample_text_id
              WHERE shapes.fingerprint IN (SELECT CAST(unnest(string_split(:fingerprints, ',')) AS BIGINT))""")
          .bind("fingerprints", values)
          .mapTo(Sample.class)
          .forEach(row -> action.accept(new Fingerprint(row.fingerprint()).toString(), row.text()));
    }
  }

  /** The queries whose text has this SQL, plain or masked, in any case, spacing or backticks. */
  public Set<String> fingerprintsWith(String sql) {
    String masked = new QueryReader(false).read(sql).keptText().get();
    // A masked literal alone would match every query that has one.
    String pattern =
        (masked.chars().anyMatch(Character::isLetter) ? Stream.of(sql, masked) : Stream.of(sql))
            .map(QueryTexts::looseMatch)
            .filter(form -> !form.isEmpty())
            .collect(Collectors.joining("|"));
    if (pattern.isEmpty()) {
      return Set.of();
    }
    return handle
        .createQuery(
            "SELECT DISTINCT fingerprint FROM query_texts WHERE regexp_matches(text, :pattern)")
        .bind("pattern", "(?i)" + pattern)
        .mapTo(long.class)
        .map(value -> new Fingerprint(value).toString())
        .set();
  }

  private static String looseMatch(String sql) {
    return PIECE
        .matcher(sql)
        .results()
        .map(piece -> piece.group().replaceAll("\\p{Punct}", "\\\\$0"))
        .collect(Collectors.joining("[\\s`;]*"));
  }
}
