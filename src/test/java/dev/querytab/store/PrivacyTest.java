package dev.querytab.store;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.CliTestBase;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PrivacyTest extends CliTestBase {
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
    assertThat(everythingStored())
        .contains("sales.orders WHERE card = ? AND name = '?'", "Bad int64 value")
        .doesNotContain("Roe", "roe", "4111222233334444", "Janet");
  }

  @Test
  void fullTextIsKeptOnRequest() {
    cli.config("privacy: {keep-query-text: true}").load(jobs);
    assertThat(everythingStored()).contains("4111222233334444", "Roe Street");
  }

  private String everythingStored() {
    try (Store store = Store.open(cli.data())) {
      return store.read(
          handle ->
              handle.createQuery("SHOW TABLES").mapTo(String.class).list().stream()
                  .flatMap(
                      table ->
                          handle
                              .createQuery("SELECT CAST(t AS VARCHAR) FROM " + table + " t")
                              .mapTo(String.class)
                              .list()
                              .stream())
                  .collect(Collectors.joining("\n"))
                  .replace("\\'", "'"));
    }
  }
}
