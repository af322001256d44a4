package dev.querytab.app.doctor;

import static dev.querytab.Fixtures.GIB;
import static dev.querytab.Fixtures.MIB;
import static dev.querytab.Fixtures.storage;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetupTest;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.alerting.delivery.Webhook;
import dev.querytab.app.cli.Cli;
import dev.querytab.ingest.collect.StandIn;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DoctorTest extends CliTestBase {
  private StandIn bigQuery;

  @BeforeEach
  void start() throws IOException, SQLException {
    bigQuery = new StandIn();
    bigQuery.warehouse.addTables(storage("sales", "LOGICAL", 10, 1));
  }

  @AfterEach
  void stop() throws SQLException {
    bigQuery.close();
  }

  private void configure(String collect, String rest) {
    cli.config("collect: {endpoint: '%s', %s}\n%s".formatted(bigQuery.endpoint(), collect, rest));
  }

  /** By "area, check". */
  private Map<String, JsonNode> doctor(int status, String... options) {
    Cli.Result result =
        cli.run(
            Stream.concat(Stream.of("doctor", "--format", "json"), Stream.of(options))
                .toArray(String[]::new));
    assertThat(result.status()).as(result.out() + result.err()).isEqualTo(status);
    return Fixtures.json(result.out())
        .get("rows")
        .valueStream()
        .collect(
            Collectors.toMap(
                row -> row.get("area").asText() + ", " + row.get("check").asText(), row -> row));
  }

  private static List<String> with(String status, Map<String, JsonNode> checks) {
    return checks.keySet().stream()
        .filter(
            name ->
                checks.get(name).get("status").asText().equals(status)
                    && !name.endsWith("free disk"))
        .toList();
  }

  @Test
  void nothingConfiguredSaysWhereToStartAndMakesNoStore() {
    configure("", "");
    Cli.Result result = cli.run("doctor");

    assertThat(result.status()).isZero();
    assertThat(result.out())
        .contains("querytab doctor --project PROJECT")
        .doesNotContain("credentials");
    assertThat(bigQuery.calls).isEmpty();
    assertThat(cli.data()).doesNotExist();
  }

  @Test
  void everyViewIsTriedWithoutRunningAQuery() {
    configure(
        "organization: 1, run-in: shop, projects: [shop], mode: roll-up, admin-projects: [admin], billing-export: fin.billing.gcp_billing_export_v1_0A",
        "");
    Map<String, JsonNode> checks = doctor(0);

    assertThat(with("warn", checks)).isEmpty();
    assertThat(with("pass", checks))
        .contains(
            "organization 1 in US, jobs",
            "shop in US, partitions",
            "shop in US, slot use by the second",
            "admin in US, reservations",
            "fin.billing.gcp_billing_export_v1_0A, billing export");
    assertThat(bigQuery.queries).isEmpty();
  }

  @Test
  void anOptionalViewWarnsAndARequiredOneFails() {
    configure("projects: [shop], catalog-endpoint: '" + bigQuery.endpoint() + "'", "");
    bigQuery.fail(".* COLUMNS", 403, "accessDenied", "Access Denied");
    assertThat(with("warn", doctor(0)))
        .containsExactlyInAnyOrder(
            "shop in US, table layouts", "Cloud Billing Catalog, list prices");

    bigQuery.fail(".* JOBS_BY_PROJECT", 403, "accessDenied", "Access Denied");
    assertThat(doctor(1).get("shop in US, jobs").get("fix").asText())
        .contains("roles/bigquery.resourceViewer");

    bigQuery.fail(
        "dry-run shop nothing",
        403,
        "accessDenied",
        "User does not have bigquery.jobs.create permission");
    Map<String, JsonNode> checks = doctor(1);
    assertThat(with("fail", checks)).containsExactly("shop in US, running queries in shop");
    assertThat(checks.toString()).contains("roles/bigquery.jobUser");
  }

  @Test
  void aDamagedStoreOrAFullDiskFails() throws IOException {
    configure("projects: [shop], savings-metadata: false", "");
    Files.writeString(Files.createDirectory(cli.data()).resolve("querytab.duckdb"), "not a store");

    assertThat(with("fail", doctor(1))).containsExactly("This machine, store");
    assertThat(DiskChecks.space(50 * MIB).status()).isEqualTo(Diagnostic.Status.FAIL);
    assertThat(DiskChecks.space(GIB).status()).isEqualTo(Diagnostic.Status.WARN);
  }

  @Test
  void nobodyGetsAMessageUnlessAsked() throws IOException {
    GreenMail smtp = new GreenMail(ServerSetupTest.SMTP.dynamicPort());
    smtp.start();
    try (Webhook slack = new Webhook()) {
      configure(
          "",
          "alerts: {slack-webhook: '%s', email: [ada@example.com]}\nsmtp: {host: 127.0.0.1, port: %d, security: none, from: q@example.com}"
              .formatted(slack.url("cost"), smtp.getSmtp().getPort()));

      assertThat(with("pass", doctor(0))).contains("Slack, channel default", "Email, mail server");
      assertThat(slack.accepted).isEmpty();
      assertThat(smtp.getReceivedMessages()).isEmpty();

      doctor(0, "--send");
      assertThat(slack.accepted).hasSize(1);
      assertThat(smtp.getReceivedMessages()).hasSize(1);

      slack.faults.add(404);
      smtp.stop();
      Map<String, JsonNode> checks = doctor(1);
      assertThat(with("fail", checks))
          .containsExactlyInAnyOrder("Slack, channel default", "Email, mail server");
      assertThat(checks.toString()).contains("no_service").doesNotContain(Webhook.TOKEN);
    } finally {
      smtp.stop();
    }
  }
}
