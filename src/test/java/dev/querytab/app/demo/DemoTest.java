package dev.querytab.app.demo;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.CliTestBase;
import dev.querytab.OfferedSql;
import dev.querytab.savings.rules.SavingsRule;
import dev.querytab.savings.rules.SavingsRules;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DemoTest extends CliTestBase {
  @Test
  void theDemoHasItsIncidentAndLeavesTheUsersStoreAlone() {
    cli.load(job("mine"));
    assertThat(cli.run("demo", "--no-serve").status()).isZero();
    assertThat(count(cli.total("--from", "2020-01-01"), "jobs")).isEqualTo(1);

    String demo = cli.data().resolve("demo").toString();
    JsonNode days = cli.json("spend", "--data", demo, "--by", "day", "--from", "2020-01-01");
    assertThat(days.get("rows")).hasSize(120);
    assertThat(count(days.get("total"), "jobs")).isBetween(210_000L, 245_000L);

    JsonNode cause = cli.json("explain", "--data", demo).at("/rows/0");
    assertThat(cause.get("name").asText() + " " + cause.get("cause").asText())
        .isEqualTo("SELECT * FROM marts.order_events new_query");
    // 288 runs a day x 2 GiB = 0.5625 TiB, x 6.25. Most days, that is: the clocks may change on
    // one.
    assertThat(
            cli.costs(
                    "day",
                    "--data",
                    demo,
                    "--where",
                    "fingerprint=" + cause.get("fingerprint").asText())
                .values())
        .filteredOn("3.515625"::equals)
        .hasSizeGreaterThan(7);
    String query = cause.get("fingerprint").asText();
    assertThat(cli.json("alerts", "replay", "--data", demo).get("rows"))
        .filteredOn(alert -> alert.get("subject").asText().equals(query))
        .first()
        .satisfies(
            alert ->
                assertThat(
                        Duration.between(
                            firstRun(demo, query), Instant.parse(alert.get("at").asText())))
                    .isBetween(Duration.ZERO, Duration.ofHours(6)));
    assertThat(cli.json("cache", "--data", demo).at("/fingerprints/0/culprit").asText())
        .isEqualTo("CURRENT_TIMESTAMP()");
    assertThat(cli.json("storage", "--data", demo).get("rows").findValuesAsText("reason"))
        .anyMatch(reason -> reason.contains("flips"));
    assertThat(cli.run("storage", "--data", demo).out())
        .contains("finance: stay. The cheaper model flips");

    JsonNode months = cli.json("invoice", "--data", demo).get("months");
    JsonNode invoice = months.get(months.size() - 1);
    assertThat(invoice.at("/implied/discount_percent").asText()).isEqualTo("4");
    assertThat(invoice.at("/total/credits").asText()).isEqualTo("-20");
    assertThat(invoice.at("/unseen/0/place").asText()).isEqualTo("demo-shop-sandbox in US");

    JsonNode review = cli.json("findings", "--data", demo);
    JsonNode findings = review.get("rows");
    assertThat(findings.findValues("statement"))
        .filteredOn(JsonNode::isTextual)
        .hasSizeGreaterThan(8)
        .allSatisfy(statement -> OfferedSql.assertRunnable(statement.asText()));
    // No change of pricing model is advised. The wallboard has run for only ten days, and once it
    // and the rest are fixed, on demand wins by less than the 30% that the replay may err.
    assertThat(findings.findValuesAsText("rule")).doesNotContain("pricing-model");
    assertThat(review.get("could_not_check").toString())
        .contains("US: it needs 14 days of the present work");
    JsonNode ways = cli.json("capacity", "--data", demo).get("rows");
    double staying = ways.at("/0/monthly_cost_once_fixed").asDouble();
    assertThat(ways)
        .filteredOn(way -> way.get("kind").asText().equals("on_demand"))
        .singleElement()
        .satisfies(
            way ->
                assertThat(way.get("monthly_cost_once_fixed").asDouble())
                    .isBetween(0.7 * staying, staying));
    // A rule that needs a literal cannot see it in masked text.
    assertThat(findings.findValuesAsText("rule"))
        .containsAll(
            SavingsRules.ALL.stream()
                .map(SavingsRule::id)
                .filter(id -> !Set.of("regexp-for-like", "pricing-model").contains(id))
                .toList());
    assertThat(cli.json("findings", "ledger", "--data", demo).get("rows").findValuesAsText("rule"))
        .containsExactly("runs-too-often");
    assertThat(cli.run("import", "--data", demo, cli.ndjson(job("mine"))).err())
        .contains("holds the demo");
  }

  @Test
  void aStoreOfTheUsersThatIsCalledDemoIsNotReplaced() {
    String demo = cli.data().resolve("demo").toString();
    cli.run("import", "--data", demo, cli.ndjson(job("mine")));
    assertThat(cli.run("demo", "--no-serve").status()).isEqualTo(2);
    assertThat(cost(cli.total("--data", demo))).isEqualTo("6.25");
  }

  @Test
  void theSameMomentGivesTheSameJobs() {
    ZonedDateTime now = ZonedDateTime.parse("2026-07-10T23:00:00Z");
    Supplier<List<SimulatedDay.Ran>> jobs = () -> new Simulation(now).day(0);
    assertThat(jobs.get()).isNotEmpty().isEqualTo(jobs.get());
  }

  private static Instant firstRun(String data, String fingerprint) {
    try (Store store = Store.open(Path.of(data))) {
      return Sql.instant(
          store.read(
              handle ->
                  handle
                      .select(
                          "SELECT epoch_us(min(ended_at)) FROM jobs WHERE fingerprint = ?",
                          Long.parseUnsignedLong(fingerprint, 16))
                      .mapTo(long.class)
                      .one()));
    }
  }
}
