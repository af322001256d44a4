package dev.querytab.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import dev.querytab.app.auth.Authenticator;
import dev.querytab.app.auth.Cookies;
import dev.querytab.app.auth.Sessions;
import dev.querytab.config.AuthSettings;
import io.quarkus.security.Authenticated;
import io.quarkus.security.identity.SecurityIdentity;
import io.vertx.core.http.Cookie;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jspecify.annotations.Nullable;

/**
 * The only route that Quarkus's OpenID Connect guards. It sends the browser to the provider and
 * verifies the ID token, which we then trade for a session of our own.
 */
@Path(OidcResource.PATH)
public final class OidcResource {
  static final String PATH = "/sign-in/oidc";

  private static final String NEXT_COOKIE = "querytab-next";
  private static final Duration NEXT_COOKIE_LIFETIME = Duration.ofMinutes(30);

  private final Authenticator authenticator;
  private final SecurityIdentity verified;

  OidcResource(Authenticator authenticator, SecurityIdentity verified) {
    this.authenticator = authenticator;
    this.verified = verified;
  }

  @GET
  @Authenticated
  public Response completeSignIn(RoutingContext request) {
    AuthSettings.Oidc oidc = requireNonNull(authenticator.settings().oidc());
    JsonWebToken token = (JsonWebToken) verified.getPrincipal();
    dropProviderSession(request);
    String address = oidc.verifiedAddress(name -> claim(token, name)).orElse(null);
    if (address == null) {
      return SignInPage.provider(403, "That account has no verified email address.", oidc);
    }
    String domain = oidc.domainOf(address, claim(token, "hd"));
    if (authenticator.settings().allowList().roleOf(address, domain).isEmpty()) {
      return SignInPage.provider(
          403, address + " is not let in. Whoever runs Querytab can add it to auth.allow.", oidc);
    }
    Sessions.Kind session = Sessions.Kind.SESSION;
    Cookies cookies = authenticator.cookies();
    cookies.set(
        request,
        session.cookie,
        authenticator.sessions().forAccount(address, domain),
        session.lifetime);
    String next = recallNext(cookies, request);
    cookies.clear(request, NEXT_COOKIE);
    return Redirects.to(next);
  }

  /** Quarkus answers a bad token, or a provider that is down, with a bare 401. */
  @ServerResponseFilter
  public void explainFailure(ContainerResponseContext response, RoutingContext request) {
    AuthSettings.Oidc oidc = authenticator.settings().oidc();
    if (oidc != null && response.getStatus() == 401 && PATH.equals(request.request().path())) {
      Response page =
          SignInPage.provider(
              401,
              "The sign-in could not be completed. Try again; if it keeps failing, the server's log has the cause.",
              oidc);
      response.setEntity(page.getEntity(), null, page.getMediaType());
    }
  }

  /** Keeps the page to return to while the browser is at the provider. */
  static void rememberNext(Cookies cookies, RoutingContext request, String path) {
    cookies.set(
        request,
        NEXT_COOKIE,
        Base64.getUrlEncoder().withoutPadding().encodeToString(path.getBytes(UTF_8)),
        NEXT_COOKIE_LIFETIME);
  }

  /**
   * Quarkus's own session cookie would outlast signing out, and its logout API misses a cookie that
   * this same request set.
   */
  private static void dropProviderSession(RoutingContext request) {
    for (Cookie cookie : List.copyOf(request.request().cookies())) {
      if (cookie.getName().startsWith("q_session")) {
        request
            .response()
            .addCookie(Cookie.cookie(cookie.getName(), "").setPath(PATH).setMaxAge(0));
      }
    }
  }

  private static String recallNext(Cookies cookies, RoutingContext request) {
    try {
      return new String(
          Base64.getUrlDecoder().decode(Strings.nullToEmpty(cookies.read(request, NEXT_COOKIE))),
          UTF_8);
    } catch (IllegalArgumentException notOurs) {
      return "/";
    }
  }

  private static @Nullable String claim(JsonWebToken token, String name) {
    Object value = token.getClaim(name);
    return value == null ? null : value.toString();
  }
}
