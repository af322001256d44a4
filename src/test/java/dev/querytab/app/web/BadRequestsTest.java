package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Fixtures;
import io.quarkus.test.junit.QuarkusTest;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the server does with forged requests, wrong addresses and hostile text. */
@QuarkusTest
class BadRequestsTest extends ServerTestBase {
  @Test
  void strangersAreRefused() throws Exception {
    cli.load(job("a"));
    TestServer server = serve();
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
        server
            .request("/import")
            .header("Content-Type", "multipart/form-data; boundary=b")
            .POST(HttpRequest.BodyPublishers.ofString(upload));
    assertThat(server.send(post).statusCode()).as("without a token").isEqualTo(400);
    assertThat(server.send(post.header("Origin", "http://127.0.0.1:1")).statusCode())
        .isEqualTo(403);
    assertThat(
            server
                .send(
                    server
                        .request(CommandRelay.PATH)
                        .POST(HttpRequest.BodyPublishers.ofString("{}")))
                .statusCode())
        .isEqualTo(403);
    assertThat(count(Fixtures.json(server.get("/api/v1/spend").body()).get("total"), "jobs"))
        .isEqualTo(1);
  }

  @Test
  void mistakesAreExplained() throws Exception {
    cli.load(job("a"));
    TestServer server = serve();

    for (String path :
        List.of(
            "/?days=soon",
            "/jobs?sort=size",
            "/explore?page=0",
            "/?stack=day",
            "/status?from=2026-07-02&to=2026-07-01")) {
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
  }

  @Test
  void aDownloadHoldsNoFormula() throws Exception {
    cli.load(job("a").by("=cmd@x"));
    TestServer server = serve();
    assertThat(server.get("/explore?by=user&csv=rows").body()).contains("\n'=cmd@x,'=cmd@x,6.25,");
    assertThat(server.get("/?csv=chart").body()).startsWith("time,coverage,'=cmd@x\n");
  }
}
