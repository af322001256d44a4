package dev.querytab.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A browser reduced to raw HTTP, so that it can name any Host and spell a path in any way. */
final class TestClient {
  record Reply(int status, List<String> headers, String body) {
    List<String> all(String name) {
      return headers.stream()
          .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
          .map(line -> line.substring(name.length() + 1).strip())
          .toList();
    }

    String location() {
      return Iterables.getOnlyElement(all("Location"), "");
    }
  }

  static final String FORM = "Content-Type: application/x-www-form-urlencoded";

  final Map<String, String> cookies = new LinkedHashMap<>();
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final int port;

  TestClient(TestServer server) {
    port = URI.create(server.url()).getPort();
    headers.put("Host", "127.0.0.1:" + port);
  }

  TestClient with(String header, String value) {
    headers.put(header, value);
    return this;
  }

  Reply get(String path) throws IOException {
    return send("GET", path, "");
  }

  /** Fetches the page first, for its CSRF token. */
  Reply submit(String path, String fields) throws IOException {
    get(path);
    return send("POST", path, "csrf-token=" + cookies.get("querytab-csrf") + "&" + fields, FORM);
  }

  Reply signIn(String password) throws IOException {
    return submit("/sign-in", "password=" + URLEncoder.encode(password, UTF_8));
  }

  Reply send(String method, String path, String body, String... more) throws IOException {
    List<String> lines = new ArrayList<>(List.of(method + " " + path + " HTTP/1.1"));
    headers.forEach((name, value) -> lines.add(name + ": " + value));
    lines.add("Connection: close");
    lines.add(
        cookies.entrySet().stream()
            .map(Object::toString)
            .collect(Collectors.joining("; ", "Cookie: ", "")));
    lines.addAll(List.of(more));
    if (lines.stream().noneMatch(line -> line.startsWith("Content-Length"))) {
      lines.add("Content-Length: " + body.length());
    }
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write((String.join("\r\n", lines) + "\r\n\r\n" + body).getBytes(UTF_8));
      BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      int status = Integer.parseInt(in.readLine().substring(9, 12));
      List<String> head = in.lines().takeWhile(line -> !line.isEmpty()).toList();
      // A server that is still owed a body keeps the connection open.
      boolean whole = lines.contains("Content-Length: " + body.length());
      Reply reply =
          new Reply(status, head, whole ? in.lines().collect(Collectors.joining("\n")) : "");
      reply.all("Set-Cookie").forEach(this::keep);
      return reply;
    }
  }

  private void keep(String cookie) {
    String name = cookie.substring(0, cookie.indexOf('='));
    if (cookie.contains("Max-Age=0;")) {
      cookies.remove(name);
    } else {
      cookies.put(name, cookie.substring(name.length() + 1, cookie.indexOf(';')));
    }
  }
}
