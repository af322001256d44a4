package dev.querytab.web;

import com.google.common.base.CharMatcher;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Stands before every route, static files included. */
@Singleton
final class RequestGuard {
  private static final int FIRST = 10_000;

  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  void register(@Observes Filters filters) {
    filters.register(RequestGuard::check, FIRST);
  }

  private static void check(RoutingContext context) {
    HttpServerRequest request = context.request();
    context
        .response()
        .putHeader("Content-Security-Policy", CONTENT_POLICY)
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Referrer-Policy", "same-origin")
        .putHeader("Cache-Control", "no-cache");
    String host = request.authority() == null ? "" : request.authority().host();
    String origin = request.getHeader("Origin");
    if (!Address.isLoopback(CharMatcher.anyOf("[]").trimFrom(host))) {
      refuse(
          context,
          421,
          "Querytab answers only to localhost and 127.0.0.1, so that no web site can read it by pointing its own name here.");
    } else if (!request.method().equals(HttpMethod.GET)
        && origin != null
        && !origin.equals("http://" + request.getHeader("Host"))) {
      // Cookies ignore ports, so the CSRF token alone would not stop another server on this
      // machine.
      refuse(context, 403, "Querytab takes changes only from its own pages.");
    } else {
      context.next();
    }
  }

  private static void refuse(RoutingContext context, int status, String message) {
    context
        .response()
        .setStatusCode(status)
        .putHeader("Content-Type", "text/plain; charset=UTF-8")
        .end(message + "\n");
  }
}
