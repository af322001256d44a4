package dev.querytab.app.web;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** A server under test, in this process or another, as an HTTP client sees it. */
public interface TestServer {
  /** With no slash at the end. */
  String url();

  default HttpResponse<String> get(String path) throws IOException, InterruptedException {
    return send(request(path));
  }

  default HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(url() + path));
  }

  default HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
