package dev.querytab.store.maintenance;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import dev.querytab.app.cli.Cli;
import dev.querytab.config.Settings;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.StoreFileBytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Plants a marker, has it removed, and looks for it in every table and in a new backup. */
class ErasureTest extends CliTestBase {
  private static final String MARKER = "zyxwv";
  private static final String ADDRESS = MARKER + "@example.com";

  @BeforeEach
  void keepWholeTexts() {
    cli.config("privacy: {keep-query-text: true}");
  }

  private void forget() {
    Cli.Result result = cli.run("forget", ADDRESS);
    assertThat(result.status()).as(result.err()).isZero();
  }

  private static List<String> rowsWithMarker(Path data) {
    return StoreFileBytes.rows(data).lines().filter(row -> row.contains(MARKER)).toList();
  }

  private void assertNoTraceInANewBackup() throws IOException {
    assertThat(cli.run("backup", "--out", "new.backup").status()).isZero();
    Path opened = Files.createDirectory(home.resolve("opened"));
    Files.move(home.resolve("new.backup"), opened.resolve(Store.FILE_NAME));
    assertThat(StoreFileBytes.of(opened).contains(MARKER)).as("in the backup's bytes").isFalse();
    assertThat(rowsWithMarker(opened)).isEmpty();
  }

  @Test
  void noJobTextIndexOrLookupTableKeepsTheAddress() throws IOException {
    // Enough texts for a dictionary and a segment of the word index.
    String shared =
        "\nFROM sales.orders_of_every_region AS orders\nWHERE orders.status IS NOT NULL -- ask "
            + ADDRESS
            + "\n";
    cli.load(
        IntStream.range(0, 300)
            .mapToObj(
                number ->
                    job("j" + number)
                        .by(ADDRESS)
                        .labels("cc=" + ADDRESS + "," + ADDRESS, ADDRESS + "=approved")
                        .sql(
                            "/* {\"app\": \"dbt\", \"target_name\": \"%s\"} */ SELECT\n  orders.a_long_name_that_each_query_has,\n  c%d"
                                    .formatted(ADDRESS, number)
                                + shared))
            .toArray());
    assertThat(cost(cli.total())).isEqualTo("1875"); // 300 × $6.25
    try (Store store = Store.open(cli.data())) {
      assertThat(
              store.<Boolean>read(
                  handle ->
                      Sql.exists(
                          handle,
                          "FROM text_dictionaries, text_words WHERE word = '" + MARKER + "'")))
          .isTrue();
    }

    forget();

    assertThat(rowsWithMarker(cli.data())).isEmpty();
    assertThat(cost(cli.total())).isEqualTo("1875");
    assertNoTraceInANewBackup();
  }

  @Test
  void anAddressIsFoundInAnyColumnOfAnyTable() {
    cli.load(job("a"));
    try (Store store = Store.open(cli.data())) {
      store.writeRecords(
          handle -> {
            handle.execute(
                "INSERT INTO fixes (finding_id, promise, fixed_on, noticed) VALUES ('f', ?, DATE '2026-07-01', false)",
                "{\"title\": \"Ask:\\n" + ADDRESS + "\"}");
            handle.execute(
                "CREATE TABLE added_later (notes STRUCT(author VARCHAR, stars INTEGER)[])");
            handle.execute(
                "INSERT INTO added_later VALUES ([{'author': CAST(? AS VARCHAR), 'stars': 5}])",
                ADDRESS);
          });
    }

    forget();

    assertThat(rowsWithMarker(cli.data())).isEmpty();
    assertThat(StoreFileBytes.rows(cli.data()))
        .containsPattern("former-\\w+@removed.invalid'?, 'stars': 5");
  }

  @Test
  void anEscapedAddressIsFoundAloneAndDoesNotComeBack() {
    cli.load(job("a").sql("SELECT 1 -- /jobs?user%3D" + MARKER + "%40example.com"));
    forget();
    cli.load(job("b").sql("SELECT 2 -- " + MARKER + "&#64;example.com"));

    assertThat(rowsWithMarker(cli.data())).isEmpty();
  }

  @Test
  void aPrincipalThatIsAPlainWordLeavesBigQuerysNamesAlone() {
    cli.load(job("a").by("shop").labels("author=shop"));

    assertThat(cli.run("forget", "shop").status()).isZero();

    assertThat(cli.costs("project")).containsOnlyKeys("shop");
    assertThat(cli.costs("label:author").keySet())
        .isEqualTo(cli.costs("user").keySet())
        .doesNotContain("shop");
  }

  /** A label with a value for each run, of which retention keeps only those of the new job. */
  private void retainAfterAMarkedLabel() {
    Stream<Object> old =
        IntStream.range(0, 260)
            .mapToObj(
                run ->
                    job("j" + run)
                        .at("2025-03-01T12:00:00Z")
                        .labels("for=" + (run == 0 ? ADDRESS : "customer-" + run)));
    cli.load(Stream.concat(old, Stream.of(job("new").labels("for=recent"))).toArray());
    cli.total();
    try (Store store = Store.open(cli.data())) {
      Retention.apply(
          store,
          Settings.parse(cli.data(), "", "", Map.of()),
          Instant.parse("2026-07-10T18:00:00Z"),
          Clock.systemUTC());
    }
  }

  @Test
  void labelValuesThatRetentionDropsAreInNoBackupAndLeaveTheLookupTables() throws IOException {
    retainAfterAMarkedLabel();
    assertNoTraceInANewBackup();

    cli.total();

    assertThat(rowsWithMarker(cli.data())).isEmpty();
    assertThat(StoreFileBytes.rows(cli.data())).contains("{'key': for, 'value': recent}");
  }

  @Test
  void anAddressThatOnlyTheDerivedTablesHoldCanBeForgotten() {
    retainAfterAMarkedLabel();

    forget();

    assertThat(rowsWithMarker(cli.data())).isEmpty();
  }
}
