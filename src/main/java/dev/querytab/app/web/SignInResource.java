package dev.querytab.app.web;

import com.google.common.base.Strings;
import dev.querytab.app.auth.Authenticator;
import dev.querytab.app.auth.FailedSignIns;
import dev.querytab.app.auth.Secrets;
import dev.querytab.app.auth.Sessions;
import dev.querytab.config.AuthSettings;
import dev.querytab.config.Role;
import dev.querytab.config.Secret;
import io.quarkus.csrf.reactive.runtime.CsrfTokenParameterProvider;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The sign-in page, its password form, and signing out. */
@Path("/")
public final class SignInResource {
  private final Authenticator signIn;
  private final CsrfTokenParameterProvider csrf;
  private final FailedSignIns attempts = new FailedSignIns(Clock.systemUTC());

  SignInResource(Server server, CsrfTokenParameterProvider csrf) {
    this.signIn = server.signIn();
    this.csrf = csrf;
  }

  @GET
  @Path("sign-in")
  public Response form(RoutingContext request, @RestQuery @Nullable String next) {
    if (!signIn.hasSessions() || signIn.fromCookie(request, Sessions.Kind.SESSION).isPresent()) {
      return Redirects.to(next);
    }
    AuthSettings.Oidc oidc = signIn.settings().oidc();
    if (oidc == null) {
      return passwordPage(200, "", next);
    }
    OidcResource.rememberNext(signIn.cookies(), request, Redirects.own(next));
    return SignInPage.provider(200, "", oidc);
  }

  @POST
  @Path("sign-in")
  @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
  public Response tryPassword(
      RoutingContext request,
      @RestForm @Nullable String password,
      @RestForm @Nullable String next) {
    Map<Role, Secret> passwords = signIn.settings().passwords();
    if (passwords.isEmpty()) {
      throw new NotFoundException();
    }
    Optional<String> charged = takeAttempt(request);
    if (charged.isEmpty()) {
      request.response().putHeader("Retry-After", String.valueOf(FailedSignIns.WINDOW.toSeconds()));
      return passwordPage(
          429,
          "Too many wrong passwords. Try again in "
              + FailedSignIns.WINDOW.toMinutes()
              + " minutes.",
          next);
    }
    String offered = Strings.nullToEmpty(password).strip();
    List<Role> roles =
        passwords.entrySet().stream()
            .filter(entry -> Secrets.match(offered, entry.getValue().value()))
            .map(Map.Entry::getKey)
            .toList();
    if (roles.isEmpty()) {
      return passwordPage(401, "That is not the password.", next);
    }
    attempts.giveBack(charged.get());
    for (Sessions.Kind kind : Sessions.Kind.values()) {
      String proof = signIn.sessions().forPassword(kind, roles.get(0));
      signIn.cookies().set(request, kind.cookie, proof, kind.life);
    }
    return Redirects.to(next);
  }

  /** Its form is on cached pages, which hold no CSRF token; the check of Origin protects it. */
  @POST
  @Path("sign-out")
  public Response signOut(RoutingContext request) {
    signIn.sessions().end(signIn.cookies().read(request, Sessions.Kind.SESSION.cookie));
    signIn.cookies().clear(request, Sessions.Kind.SESSION.cookie);
    return Redirects.to("/sign-in");
  }

  /**
   * Whose attempt it was, or empty if none is left. Browsers that have signed in before share a
   * reserve, for when a stranger has used up those of their address.
   */
  private Optional<String> takeAttempt(RoutingContext request) {
    String client =
        FailedSignIns.client(
            request.request().remoteAddress().hostAddress(),
            request.request().headers().getAll("X-Forwarded-For"),
            signIn.settings().proxies());
    return attempts.take(client)
        ? Optional.of(client)
        : signIn
            .fromCookie(request, Sessions.Kind.KNOWN_BROWSER)
            .map(known -> known.role().name())
            .filter(attempts::take);
  }

  private Response passwordPage(int status, String problem, @Nullable String next) {
    return SignInPage.password(status, problem, Redirects.own(next), csrf.getToken());
  }
}
