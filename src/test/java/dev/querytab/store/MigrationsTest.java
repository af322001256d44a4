package dev.querytab.store;

import static com.google.common.base.Preconditions.checkState;
import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.CliTestBase;
import dev.querytab.app.cli.Cli;
import dev.querytab.googlesql.text.Fingerprint;
import dev.querytab.store.texts.QueryTexts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MigrationsTest extends CliTestBase {
  private static Migrations with(String next) {
    return Migrations.silent(
        Stream.concat(Migrations.ALL.stream(), Stream.of(next)).toList(), false);
  }

  @Test
  void migrationsRunInTheOrderOfTheirNumbersWhichMustHaveNoGapOrRepeat() {
    assertThat(Migrations.numbered(List.of("002-b.sql", "001", "001-a.sql")))
        .containsExactly("migrations/001-a", "migrations/002-b");
    assertThatThrownBy(() -> Migrations.numbered(List.of("001-a.sql", "003-c.sql")))
        .hasMessage("The migration 003-c.sql should be number 002");
    assertThatThrownBy(() -> Migrations.numbered(List.of("001-a.sql", "001-b.sql")))
        .hasMessage("The migration 001-b.sql should be number 002");
  }

  @Test
  void aLaterMigrationRunsOnceAndKeepsTheData() {
    cli.load(job("a"));
    Store.open(cli.data(), with("test-add-column")).close();
    try (Store store = Store.open(cli.data(), with("test-add-column"))) {
      List<String> rows =
          store.read(
              handle ->
                  handle
                      .createQuery("SELECT job_id || added FROM jobs")
                      .mapTo(String.class)
                      .list());
      assertThat(rows).containsExactly("a7");
    }
  }

  @Test
  void theFirstReleasesStoreOpensWholeAndTakesMoreJobs() {
    try (Store old = Store.open(cli.data(), OldStores.FIRST_RELEASE)) {
      old.writeRecords(
          handle ->
              handle.execute(
                  """
      INSERT INTO billing_classes VALUES (1, 'us', 'QUERY', 'SELECT', NULL, NULL, NULL, false, true, true);
      INSERT INTO jobs (project, location, project_named, location_named, location_assumed, job_id, id_hash,
        parent_known, has_children, job_count, done, billed_at, bytes_billed, billing_class)
      VALUES ('shop', 'us', true, true, false, 'old', 1, true, false, 1, true, '2026-07-09 12:00:00', 1099511627776, 1)
      """));
    }
    cli.load(job("new"));
    assertThat(cost(cli.total())).isEqualTo("12.5");
    assertThat(cli.run("findings").status()).isZero();
  }

  @Test
  void aStoreFromANewerVersionIsRefused() {
    Store.open(cli.data(), with("test-add-column")).close();
    Cli.Result result = cli.run("spend");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).contains("written by a newer Querytab");
    assertThat(result.out()).isEmpty();
  }

  @Test
  void aFailedMigrationLeavesTheStoreAsItWas() {
    cli.load(job("a"));
    assertThatThrownBy(() -> Store.open(cli.data(), with("test-fail-halfway")))
        .isInstanceOf(StoreException.class);
    assertThat(cost(cli.total())).isEqualTo("6.25");
  }

  @Test
  void aFileThatIsNoStoreIsNamedAndLeftAlone() throws IOException {
    Path file =
        Files.writeString(
            Files.createDirectory(cli.data()).resolve("querytab.duckdb"), "not a database");
    Cli.Result result = cli.run("spend");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err()).startsWith("Cannot open the store in " + cli.data());
    assertThat(file).hasContent("not a database");
  }

  @Test
  void anUpgradeThatIsStoppedCarriesOnFromWhereItWas() throws IOException {
    try (Store old = Store.open(cli.data(), OldStores.FIRST_RELEASE)) {
      old.writeRecords(
          handle ->
              handle.execute(
                  """
                  INSERT INTO query_texts SELECT n, n, 'SELECT * FROM `s.t' || n || 'x` -- secret' FROM range(8200) AS t(n);
                  INSERT INTO query_shapes SELECT fingerprint, 'SELECT', text_id, NULL, NULL FROM query_texts"""));
    }
    Path abandoned = Files.createDirectories(cli.data().resolve(".querytab-upgrade/copy"));
    List<String> said = new ArrayList<>();
    Migrations stopping =
        new Migrations(
            Migrations.ALL,
            false,
            message -> {
              boolean again = said.contains(message);
              said.add(message);
              checkState(again || !message.contains("8,192"), "stopped");
            });
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> Store.open(cli.data(), stopping)).hasMessage("stopped");
    }
    try (Store store = Store.open(cli.data(), stopping)) {
      assertThat(
              StoreFileBytes.column(
                  store, "SELECT count(DISTINCT text_id) || '/' || count(*) FROM query_texts"))
          .containsExactly("8200/8200");
      Optional<String> last =
          store.read(handle -> new QueryTexts(handle).sample(new Fingerprint(8199).toString()));
      assertThat(last).contains("SELECT * FROM `s.t8199x`");
    }
    assertThat(said)
        .map(message -> message.replaceAll("Upgrading the store: | of 8,200 query texts are", ""))
        .containsExactly(
            "0 read again.",
            "8,192 read again.",
            "8,192 read again.",
            "0 packed.",
            "8,192 packed.",
            "8,192 packed.");
    assertThat(abandoned.getParent()).doesNotExist();
  }
}
