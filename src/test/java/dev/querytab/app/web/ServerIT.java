package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static dev.querytab.Fixtures.storage;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.querytab.Bills;
import dev.querytab.CliTestBase;
import dev.querytab.Fixtures;
import dev.querytab.RunningServer;
import dev.querytab.ingest.collect.StandIn;
import dev.querytab.ingest.collect.StandInWarehouse;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packaged server, as a process of its own. */
class ServerIT extends CliTestBase {
  private RunningServer serve(String... options) throws Exception {
    return RunningServer.start(
        Map.of("HOME", home.toString(), "TZ", "Pacific/Auckland"),
        Stream.concat(Stream.of("serve"), Stream.of(options)).toArray(String[]::new));
  }

  private static String awaitPage(RunningServer server, String path, String text) throws Exception {
    for (int attempt = 0; attempt < 600; attempt++) {
      String page = server.get(path).body();
      if (page.contains(text)) {
        return page;
      }
      Thread.sleep(100);
    }
    throw new AssertionError(path + " never said " + text + "\n" + Files.readString(server.log()));
  }

  @Test
  void oneOptionIsAllThatAFirstRunNeeds() throws Exception {
    try (StandIn bigQuery = new StandIn()) {
      bigQuery.warehouse.addJobs(
          job("a").at(Instant.now().minusSeconds(600).toString()).by(StandInWarehouse.CALLER));
      bigQuery.fail(
          ".*STORAGE",
          400,
          "invalidQuery",
          "TABLE_STORAGE hasn't been enabled for project <b>shop</b>.");
      bigQuery.fail(".*COLUMNS", 403, "accessDenied", "Access Denied");
      CountDownLatch seen = new CountDownLatch(1);
      bigQuery.onQuery =
          () ->
              assertThat(Uninterruptibles.awaitUninterruptibly(seen, Duration.ofMinutes(1)))
                  .isTrue();
      String config =
          home.resolve(
                  cli.write(
                      "config.yaml",
                      "collect: {backfill-days: 10, endpoint: '" + bigQuery.endpoint() + "'}"))
              .toString();
      try (RunningServer server =
          serve("--project", "shop", "--only-my-jobs", "--config", config)) {
        assertThat(awaitPage(server, "/", "A dry run puts that at"))
            .contains("No jobs have been collected yet");
        seen.countDown();
        assertThat(awaitPage(server, "/status", "ALTER PROJECT `shop`"))
            .contains("&lt;b&gt;shop")
            .doesNotContain("<b>shop");
        assertThat(awaitPage(server, "/status", "may not read the table layouts"))
            .contains("no total is affected", "job stages");
        assertThat(server.get("/").body())
            .contains("$6.25", "own jobs are here")
            .doesNotContain("COLUMNS");
        assertThat(server.get("/storage").body())
            .contains("The cost of storage is unknown", "is failing");
        assertThat(Files.readString(server.log()))
            .contains("slice 2 of 2 read")
            .doesNotContain("Exception");
      }
    }
  }

  @Test
  void commandsWorkBesideAServerWhosePagesThenChange() throws Exception {
    try (RunningServer server = serve()) {
      assertThat(server.get("/").body())
          .contains("There are no jobs to show yet", "serve --project");
      cli.load(job("a"));
      assertThat(server.get("/").body()).contains("$6.25");
      cli.load(job("b"));
      assertThat(server.get("/").body()).contains("$12.50");
      assertThat(cli.run("import", "absent.csv").status()).isEqualTo(2);
      assertThat(cost(cli.config("pricing: {discount-percent: 50}").total())).isEqualTo("6.25");

      Process second =
          RunningServer.command(Map.of("HOME", home.toString()), "serve", "--port", "0")
              .redirectErrorStream(true)
              .start();
      assertThat(new String(second.getInputStream().readAllBytes(), UTF_8))
          .contains("in use by another process (PID " + server.process().pid());
      assertThat(second.waitFor()).isEqualTo(1);
    }
    assertThat(cli.data().resolve("server.json")).doesNotExist();
    assertThat(count(cli.total(), "jobs")).isEqualTo(2);
  }

  @Test
  void theApiHasTheShapesOfTheCommandsAndOfItsDescription() throws Exception {
    cli.load(job("a").at("2026-06-01T18:00:00Z"), job("b"), job("c").labels("team=x"));
    cli.load(storage("sales", "LOGICAL", 1000, 100));
    new Bills(cli)
        .billed(
            Bills.line("2026-07-10", "Analysis", "9").project("lab"),
            Bills.line("2026-07-10", "BI Engine", "1"));
    try (RunningServer server = serve()) {
      JsonNode description = Fixtures.json(server.get("/api/v1/openapi.json").body());
      for (String command :
          List.of("spend", "explain", "cache", "storage", "invoice", "showback")) {
        JsonNode answer = Fixtures.json(server.get("/api/v1/" + command).body());
        assertThat(answer).isEqualTo(cli.json(command));
        assertDescribed(
            answer,
            description.at(
                "/paths/~1" + command + "/get/responses/200/content/application~1json/schema"),
            description);
      }
      assertThat(Fixtures.json(server.get("/api/v1/spend?by=day&where=label:team%3Dx").body()))
          .isEqualTo(cli.json("spend", "--by", "day", "--where", "label:team=x"));
      HttpResponse<String> refused = server.get("/api/v1/spend?from=soon");
      assertThat(refused.statusCode()).isEqualTo(400);
      assertThat(Fixtures.json(refused.body()).get("error").asText()).contains("soon");
    }
  }

  private static void assertDescribed(JsonNode value, JsonNode schema, JsonNode description) {
    JsonNode resolved =
        schema.has("$ref") ? description.at(schema.get("$ref").asText().substring(1)) : schema;
    String type =
        value.isIntegralNumber()
            ? "(integer|number)"
            : value.getNodeType().name().toLowerCase(Locale.ROOT);
    assertThat(resolved.path("type").toString()).as("the type of " + value).containsPattern(type);
    if (value.isArray()) {
      value.forEach(item -> assertDescribed(item, resolved.get("items"), description));
    }
    JsonNode base = description.at(resolved.at("/allOf/0/$ref").asText("#/none").substring(1));
    value
        .properties()
        .forEach(
            field ->
                assertDescribed(
                    field.getValue(),
                    (resolved.path("properties").has(field.getKey()) ? resolved : base)
                        .path("properties")
                        .path(field.getKey()),
                    description));
  }

  @Test
  void strangersAreRefusedAndMistakesExplained() throws Exception {
    cli.load(job("a").by("=cmd@x"));
    try (RunningServer server = serve()) {
      try (Socket socket =
          new Socket(InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
        socket
            .getOutputStream()
            .write(
                "GET / HTTP/1.1\r\nHost: rebound.example\r\nConnection: close\r\n\r\n"
                    .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
            .startsWith("HTTP/1.1 421")
            .doesNotContain("$6.25");
      }
      assertThat(server.get("/").headers().firstValue("Content-Security-Policy").orElseThrow())
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");

      String upload =
          "--b\r\nContent-Disposition: form-data; name=\"files\"; filename=\"x.json\"\r\n\r\n"
              + job("forged")
              + "\r\n--b--\r\n";
      HttpRequest.Builder post =
          HttpRequest.newBuilder(URI.create(server.url() + "/import"))
              .header("Content-Type", "multipart/form-data; boundary=b")
              .POST(HttpRequest.BodyPublishers.ofString(upload));
      assertThat(server.send(post).statusCode()).as("without a token").isEqualTo(400);
      assertThat(server.send(post.header("Origin", "http://127.0.0.1:1")).statusCode())
          .isEqualTo(403);
      assertThat(
              server
                  .send(
                      HttpRequest.newBuilder(URI.create(server.url() + CommandRelay.PATH))
                          .POST(HttpRequest.BodyPublishers.ofString("{}")))
                  .statusCode())
          .isEqualTo(403);
      assertThat(count(cli.total(), "jobs")).isEqualTo(1);

      for (String path :
          List.of(
              "/?from=soon",
              "/?colour=red",
              "/jobs?sort=size",
              "/users?page=0",
              "/?stack=day",
              "/?from=2026-07-02&to=2026-07-01")) {
        assertThat(server.get(path))
            .satisfies(
                page ->
                    assertThat(page.statusCode() + page.body())
                        .as(path)
                        .startsWith("400")
                        .contains("What went wrong"));
      }
      for (String path :
          List.of(
              "/nowhere",
              "/users/nobody",
              "/queries/xyz",
              "/tables/a.b.c",
              "/jobs/none",
              "/?csv=none")) {
        assertThat(server.get(path))
            .satisfies(
                page ->
                    assertThat(page.statusCode() + page.body())
                        .as(path)
                        .startsWith("404")
                        .contains("Go to the overview"));
      }
      assertThat(server.get("/users?csv=rows").body()).contains("\n'=cmd@x,'=cmd@x,6.25,");
      assertThat(server.get("/?csv=chart").body()).startsWith("time,coverage,'=cmd@x\n");
    }
  }
}
