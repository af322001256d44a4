package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import io.quarkus.test.junit.QuarkusTest;
import org.junit.jupiter.api.Test;

/** Whatever the server has cached follows settings that are replaced while it runs. */
@QuarkusTest
class LiveSettingsTest extends ServerTestBase {
  private static final String NEW_CONFIG =
      """
      pricing: {discount-percent: 20}
      teams: [{team: finance, user: ada@example.com}]
      """;

  private static String cell(TestServer server, String route, String pointer) throws Exception {
    return Fixtures.json(server.get("/api/v1/" + route).body()).at(pointer).asText();
  }

  @Test
  void pagesTheApiAndTheFindingsFollow() throws Exception {
    cli.load(job("a").labels("team=growth"), job("b").labels("team=growth"));
    cli.load(storage("sales", "LOGICAL", 1000, 100).with("exported_at", "2026-06-30 12:00:00 UTC"));
    cli.load(storage("sales", "LOGICAL", 1000, 100));
    TestServer server = serve();
    // 2 TiB x $6.25. Physical billing would save 1,000 GiB x $0.02 - 100 GiB x $0.04.
    assertThat(server.get("/").body()).contains("$12.50");
    assertThat(server.get("/jobs?team=finance").body()).doesNotContain("ada@example.com");
    assertThat(cell(server, "spend?by=team", "/rows/0/key")).isEqualTo("growth");
    assertThat(cell(server, "spend?by=team", "/rows/0/cost")).isEqualTo("12.5");
    assertThat(cell(server, "findings", "/monthly_saving")).isEqualTo("16");

    configure(NEW_CONFIG);

    // Each less 20%, at once and with no write to the store.
    assertThat(server.get("/").body()).contains("$10.00").doesNotContain("$12.50");
    assertThat(server.get("/jobs?team=finance").body()).contains("ada@example.com");
    assertThat(cell(server, "spend?by=team", "/rows/0/key")).isEqualTo("finance");
    assertThat(cell(server, "spend?by=team", "/rows/0/cost")).isEqualTo("10");
    // The saving at the old prices is not shown while the new one is worked out.
    assertThat(cell(server, "findings", "/monthly_saving")).isEqualTo("null");

    jobs.review();
    assertThat(cell(server, "findings", "/monthly_saving")).isEqualTo("12.8");
    assertThat(server.get("/savings").body()).contains("$12.80").doesNotContain("$16.00");
  }
}
