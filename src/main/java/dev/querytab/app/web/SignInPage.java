package dev.querytab.app.web;

import dev.querytab.app.pages.PageRenderer;
import dev.querytab.config.AuthSettings;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import jakarta.ws.rs.core.Response;
import java.net.URI;

/** The only page that needs no sign-in. It holds nothing from the store. */
final class SignInPage {
  @CheckedTemplate(basePath = "auth")
  record SignInView(String provider, String problem, String next, String csrfToken)
      implements TemplateInstance {}

  private SignInPage() {}

  static Response password(int status, String problem, String next, String csrfToken) {
    return respond(status, new SignInView("", problem, next, csrfToken));
  }

  static Response provider(int status, String problem, AuthSettings.Oidc oidc) {
    String name = oidc.isGoogle() ? "Google" : URI.create(oidc.issuer()).getAuthority();
    return respond(status, new SignInView(name, problem, "", ""));
  }

  private static Response respond(int status, TemplateInstance page) {
    return Response.status(status).type(PageRenderer.HTML).entity(page.render()).build();
  }
}
