package dev.querytab.store;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.app.cli.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class PrivacyTest extends CliTestBase {
  private static final Pattern SECRET = Pattern.compile("(?i)qzxjkv");

  private final Object[] jobs = {
    job("a")
        .sql(
            "-- for jane.roe@mail.example\nSELECT * FROM sales.orders WHERE card = 4111222233334444 AND name = 'Roe' /* 'Janet' */"),
    job("b")
        .with(
            "error_result",
            Map.of("reason", "invalidQuery", "message", "Bad int64 value: Roe Street"))
  };

  @Test
  void noLiteralReachesTheStore() {
    cli.load(jobs);
    assertThat(StoreFileBytes.rows(cli.data()))
        .contains("sales.orders WHERE card = ? AND name = '?'", "Bad int64 value")
        .doesNotContain("Roe", "roe", "4111222233334444", "Janet");
  }

  @Test
  void fullTextIsKeptOnRequest() {
    cli.config("privacy: {keep-query-text: true}").load(jobs);
    assertThat(StoreFileBytes.rows(cli.data())).contains("4111222233334444", "Roe Street");
  }

  @Test
  void aRefusedTextIsAQuerysSampleOnlyUntilBigQueryAcceptsOne() {
    cli.load(job("refused").failed("accessDenied"));
    assertThat(cli.json("spend", "--by", "fingerprint").findValuesAsText("name"))
        .contains("SELECT … FROM sales.orders");
    cli.load(job("refused-again").failed("accessDenied"), job("accepted"));
    assertThat(cli.json("spend", "--by", "fingerprint").get("rows").findValuesAsText("name"))
        .containsExactly("SELECT total FROM sales.orders");
  }

  /** Each secret holds the same word, so that any part of one that survives is found. */
  @Provide
  Arbitrary<List<Fixtures.Export>> jobsWithSecrets() {
    Arbitrary<String> addresses =
        Arbitraries.of(
            "qzxjkv@qzxjkv.example",
            "qzxjkv.qzxjkv+qzxjkv@qzxjkv.example",
            "qzxjkv-7@163.qzxjkv",
            "pg://qzxjkv:qzxjkv!qzxjkv@qzxjkv/qzxjkv");
    Arbitrary<String> words =
        Arbitraries.oneOf(
            addresses,
            Arbitraries.of(
                "qzxjkv",
                "Qzxjkv Qzxjkv",
                "Qzxjkv O'Qzxjkv",
                "qzxjkv_9",
                "Qzxjkv, Qzxjkv (qzxjkv)",
                "qzxjkv of Qzxjkv"));
    Arbitrary<String> quotes =
        Arbitraries.of(
            "'%s'",
            "\"%s\"",
            "r'''%s'''",
            "‘%s’",
            "“%s”",
            "«%s»",
            "'%s’",
            "´%s´",
            "'%s",
            "\"%s",
            "'qzxjkv''%s'",
            "1 -- %s\n",
            "1 # %s\n",
            "1 // %s\n",
            "1 /* %s */",
            "1 /* %s");
    Arbitrary<String> noQuotes = Arbitraries.of("%s", "`%s`", "`%s", "%s'", "1 /* /* */ %s */");
    Arbitrary<String> places =
        Arbitraries.of(
            "SELECT a FROM s.t WHERE e = %s",
            "SELECT a FROM s.t WHERE e IN ('x', %s) AND f = 'qzxjkv'",
            "SELECT %s FROM s.t",
            "SELECT a, LOWER(%s) AS b FROM `s.t_*`",
            "SELECT a FROM %s",
            "INSERT s.t VALUES (1, %s);\nSELECT 1",
            "%s");
    Arbitrary<String> messages =
        Arbitraries.of(
            "Unrecognized name: %s at [1:8]",
            "Syntax error: Unexpected identifier \"%s\" at [1:8]",
            "Not found: Table shop:%s was not found in location US",
            "Function not found: %s",
            "%s");
    // Whether or not the export says that the job failed, these can be told from SQL.
    Arbitrary<Fixtures.Export> evident =
        Combinators.combine(
                places,
                Arbitraries.oneOf(
                    Combinators.combine(quotes, words.filter(word -> !word.contains("'")))
                        .as(String::formatted),
                    Combinators.combine(Arbitraries.of("%s", "`%s`"), addresses)
                        .as(String::formatted)))
            .as((place, value) -> job("job").sql(place.formatted(value)));
    Arbitrary<Fixtures.Export> refused =
        Combinators.combine(places, Arbitraries.oneOf(quotes, noQuotes), words, messages)
            .as(
                (place, quote, word, message) ->
                    job("job")
                        .sql(place.formatted(quote.formatted(word)))
                        .with(
                            "error_result",
                            Map.of("reason", "invalidQuery", "message", message.formatted(word))));
    return Arbitraries.oneOf(evident, refused).list().ofSize(1500);
  }

  @Property(tries = 2, seed = "5", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void noPlantedSecretReachesTheStoreOrItsBackup(
      @ForAll("jobsWithSecrets") List<Fixtures.Export> planted) throws IOException {
    Path directory = Files.createTempDirectory("querytab-test");
    try {
      Cli shell = new Cli(directory);
      shell.load(
          IntStream.range(0, planted.size())
              .mapToObj(index -> planted.get(index).with("job_id", "job" + index).toString())
              .toArray());
      assertThat(shell.run("backup", "--out", "backup").status()).isZero();
      assertThat(StoreFileBytes.rows(shell.data()).lines().filter(SECRET.asPredicate())).isEmpty();
      for (Path stored : List.of(shell.data(), directory.resolve("backup"))) {
        assertThat(SECRET.matcher(StoreFileBytes.of(stored)).find()).as("in %s", stored).isFalse();
      }
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
