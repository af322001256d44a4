package dev.querytab.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.querytab.model.input.InputException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuthSettingsTest {
  private static AuthSettings read(String yaml) {
    return Settings.parse(Path.of("data"), "config.yaml", yaml, Map.of()).auth();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {password: hunter2}                                            | too easy
          {password: Password1234567}                                    | too easy
          {password: zzzzzzzzzzzzzzzz}                                   | too easy
          {password: plum kettle orbit, token: hunter2-0f9e8d}           | auth.token: is too easy
          {password: plum kettle orbit, viewer-password: plum kettle orbit} | must differ
          {password: plum kettle orbit, iap: {audience: a}}              | must choose
          {password: plum kettle orbit, allow: example.com}              | auth.allow
          {token: 9f2c7be41d08a6f35c9e07b1d4a8}                          | protect nothing
          {mode: iap}                                                    | needs auth.iap
          {oidc: {client-id: a}}                                         | client-secret: is missing
          {oidc: {client-id: a, client-secret: hunter2}}                 | auth.allow
          {iap: {audience: a}, allow: "*"}                               | not one domain
          {iap: {audience: a, keys-url: "http://127.0.0.1.example.com"}} | must be an https
          """)
  void unsafeSettingsAreRefusedWithoutBeingQuoted(String auth, String message) {
    assertThatThrownBy(() -> read("auth: " + auth))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message)
        .hasMessageNotContainingAny("hunter2", "kettle", "9f2c");
  }

  @Test
  void onlyTheChosenModeLetsAnyoneIn() {
    AuthSettings auth = read("auth: {mode: iap, iap: {audience: a}, password: plum kettle orbit}");
    assertThat(auth.passwords()).isEmpty();
    assertThat(read("").required()).isFalse();
  }

  @Test
  void tokensAndThePublicAddressAreRead() {
    AuthSettings auth =
        read(
            """
            server: {url: "https://Bill.example.com:443/"}
            auth:
              password: plum kettle orbit
              tokens: [{name: ci, token: 9f2c7be41d08a6f35c9e07b1d4a8, role: admin}]
            """);
    assertThat(auth.origin()).hasToString("https://bill.example.com");
    assertThat(auth.tokens())
        .extracting(AuthSettings.Token::name, AuthSettings.Token::role)
        .containsExactly(tuple("ci", Role.ADMIN));
    assertThat(auth.toString()).doesNotContain("kettle", "9f2c");
  }

  @Test
  void atGoogleADomainIsTheOrganizationAndNotTheEnding() {
    AuthSettings auth =
        read(
            "auth: {oidc: {client-id: a, client-secret: b}, allow: ['@Example.com', k@gmail.com]}");
    BiFunction<String, String, Optional<Role>> role =
        (address, hd) -> auth.allowList().roleOf(address, auth.oidc().domainOf(address, hd));
    assertThat(role.apply("ada@example.com", "example.com")).contains(Role.VIEWER);
    assertThat(role.apply("ada@example.com", null)).isEmpty();
    assertThat(role.apply("K@gmail.com", null)).contains(Role.VIEWER);
    assertThat(role.apply(Character.toString(0x212A) + "@gmail.com", null)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "https://login.microsoftonline.com/11111111-2222-3333-4444-555555555555/v2.0, email, true",
    "https://login.microsoftonline.com/11111111-2222-3333-4444-555555555555/v2.0, preferred_username, true",
    "https://login.microsoftonline.com/9188040d-6c67-4c5b-b112-36a304b66dad/v2.0, email, false",
    "https://login.microsoftonline.com/common/v2.0, email, false",
    "https://login.microsoftonline.com.example/11111111-2222-3333-4444-555555555555/v2.0, email, false",
    "https://accounts.google.com, email, false"
  })
  void onlyOneOrganizationsEntraTenantNeedsNoVerifiedClaim(
      String issuer, String claim, boolean accepted) {
    AuthSettings.Oidc oidc = new AuthSettings.Oidc(issuer, "id", new Secret("secret"));

    assertThat(oidc.verifiedAddress(Map.of(claim, "ada@example.com")::get).isPresent())
        .isEqualTo(accepted);
    assertThat(oidc.verifiedAddress(Map.of(claim, "ada@example.com", "xms_edov", "false")::get))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{password: plum kettle orbit, viewer-password: pear saucer comet}",
        "{oidc: {client-id: a, client-secret: b}, allow: example.com, admins: ada@example.com}",
        "{iap: {audience: a}, tokens: [{token: 0f9e8d7c6b5a40f9e8d7c6b5a4, role: admin}]}"
      })
  void readingAFileAgainNeedsNoRestartUnlessSignInChanged(String auth) {
    Function<String, Settings> load =
        url ->
            Settings.parse(
                Path.of("data"),
                "config.yaml",
                "server: {url: '" + url + "'}\nauth: " + auth,
                Map.of());
    SettingsHolder holder = new SettingsHolder(load.apply("https://a.example.com"));
    Settings again = load.apply("https://a.example.com");
    holder.replace(again);
    assertThat(holder.get()).isSameAs(again);
    assertThatThrownBy(() -> holder.replace(load.apply("https://b.example.com")))
        .hasMessageContaining("need a restart");
  }
}
