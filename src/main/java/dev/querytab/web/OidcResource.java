package dev.querytab.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.querytab.config.AuthSettings;
import io.quarkus.oidc.OIDCException;
import io.quarkus.oidc.OidcSession;
import io.quarkus.security.Authenticated;
import io.quarkus.security.AuthenticationCompletionException;
import io.quarkus.security.identity.SecurityIdentity;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.Base64;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/**
 * The only route that Quarkus's OpenID Connect guards. It sends the browser to the provider and
 * verifies the ID token, which we then trade for a session of our own.
 */
@Path("/sign-in/oidc")
public final class OidcResource {
  private static final Logger LOG = Logger.getLogger(OidcResource.class);
  private static final String NEXT_COOKIE = "querytab-next";
  private static final Duration TIME_TO_SIGN_IN = Duration.ofMinutes(30);

  private final SignIn signIn;
  private final SecurityIdentity verified;
  private final OidcSession providerSession;

  OidcResource(Server server, SecurityIdentity verified, OidcSession providerSession) {
    this.signIn = server.signIn();
    this.verified = verified;
    this.providerSession = providerSession;
  }

  @GET
  @Authenticated
  public Response arrive(RoutingContext request) {
    AuthSettings.Oidc oidc = requireNonNull(signIn.settings().oidc());
    JsonWebToken token = (JsonWebToken) verified.getPrincipal();
    providerSession.logout().await().indefinitely();
    String address = claim(token, "email");
    if (address == null
        || !address.contains("@")
        || !"true".equals(claim(token, "email_verified"))) {
      return SignInPage.provider(403, "That account has no verified email address.", oidc);
    }
    String domain = oidc.domainOf(address, claim(token, "hd"));
    if (signIn.settings().guests().roleOf(address, domain).isEmpty()) {
      return SignInPage.provider(
          403, address + " is not let in. Whoever runs Querytab can add it to auth.allow.", oidc);
    }
    Sessions.Kind session = Sessions.Kind.SESSION;
    Cookies cookies = signIn.cookies();
    cookies.set(
        request, session.cookie, signIn.sessions().forAccount(address, domain), session.life);
    String next = recallNext(cookies, request);
    cookies.clear(request, NEXT_COOKIE);
    return Redirects.to(next);
  }

  @ServerExceptionMapper
  public Response refused(AuthenticationCompletionException e) {
    return failure(401, "The sign-in could not be completed. Try again.");
  }

  @ServerExceptionMapper
  public Response unreachable(OIDCException e) {
    LOG.warn("Cannot reach the identity provider: " + Throwables.getRootCause(e));
    return failure(503, "The identity provider cannot be reached. Try again.");
  }

  static void rememberNext(Cookies cookies, RoutingContext request, String path) {
    cookies.set(
        request,
        NEXT_COOKIE,
        Base64.getUrlEncoder().withoutPadding().encodeToString(path.getBytes(UTF_8)),
        TIME_TO_SIGN_IN);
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

  private Response failure(int status, String problem) {
    AuthSettings.Oidc oidc = signIn.settings().oidc();
    return oidc == null ? Response.status(404).build() : SignInPage.provider(status, problem, oidc);
  }

  private static @Nullable String claim(JsonWebToken token, String name) {
    Object value = token.getClaim(name);
    return value == null ? null : value.toString();
  }
}
