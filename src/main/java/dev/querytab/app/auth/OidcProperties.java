package dev.querytab.app.auth;

import dev.querytab.config.AuthSettings;
import java.util.HexFormat;

/**
 * Passes the user's OpenID Connect settings to Quarkus, as system properties. The rest are in
 * application.properties.
 */
public final class OidcProperties {
  private OidcProperties() {}

  public static void set(AuthSettings.Oidc oidc, boolean https, SessionKey key) {
    set("tenant-enabled", "true");
    set("auth-server-url", oidc.issuer());
    set("client-id", oidc.clientId());
    set("credentials.secret", oidc.clientSecret().value());
    set("authentication.force-redirect-https-scheme", String.valueOf(https));
    set("authentication.cookie-force-secure", String.valueOf(https));
    set("authentication.state-secret", HexFormat.of().formatHex(key.derive("OIDC state")));
    set(
        "token-state-manager.encryption-secret",
        HexFormat.of().formatHex(key.derive("OIDC tokens")));
    if (oidc.isGoogle()) {
      // Otherwise someone who is refused is signed in to the same account again, unasked.
      set("authentication.extra-params.prompt", "select_account");
    }
  }

  /** Quarkus would take a dollar sign for the start of an expression. */
  private static void set(String name, String value) {
    System.setProperty("quarkus.oidc." + name, value.replace("$", "\\$"));
  }
}
