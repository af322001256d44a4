package dev.querytab.app.auth;

import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads and sets Querytab's cookies, which are HttpOnly and SameSite=Lax. */
public record Cookies(boolean https) {
  public @Nullable String read(RoutingContext request, String name) {
    Cookie cookie = request.request().getCookie(fullName(name));
    return cookie == null ? null : cookie.getValue();
  }

  public void set(RoutingContext request, String name, String value, Duration lifetime) {
    request
        .response()
        .addCookie(
            Cookie.cookie(fullName(name), value)
                .setPath("/")
                .setHttpOnly(true)
                .setSecure(https)
                .setSameSite(CookieSameSite.LAX)
                .setMaxAge(lifetime.toSeconds()));
  }

  public void clear(RoutingContext request, String name) {
    set(request, name, "", Duration.ZERO);
  }

  /** With the prefix, browsers do not let a neighbouring subdomain set it. */
  private String fullName(String name) {
    return https ? "__Host-" + name : name;
  }
}
