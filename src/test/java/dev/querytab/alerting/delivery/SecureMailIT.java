package dev.querytab.alerting.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.RunningServer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The packaged command against a mail server whose certificate is for the name localhost. */
class SecureMailIT {
  private static final String STORE_PASSWORD = "changeit";

  private static Path keys;
  private static SSLContext tls;

  @TempDir Path home;

  @BeforeAll
  static void makeCertificate(@TempDir Path directory) throws Exception {
    keys = directory.resolve("mail.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process making =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=mail",
                "-ext",
                "san=dns:localhost",
                "-keystore",
                keys.toString(),
                "-storepass",
                STORE_PASSWORD)
            .start();
    assertThat(making.waitFor()).isZero();
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(
        KeyStore.getInstance(keys.toFile(), STORE_PASSWORD.toCharArray()),
        STORE_PASSWORD.toCharArray());
    tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
  }

  private String sendTest(
      SecureMailServer server, String security, String host, String password, boolean trusted)
      throws Exception {
    String trust =
        "-Djavax.net.ssl.trustStore="
            + keys
            + " -Djavax.net.ssl.trustStorePassword="
            + STORE_PASSWORD;
    Process process =
        RunningServer.command(
                Map.of(
                    "HOME",
                    home.toString(),
                    "JAVA_OPTS",
                    trusted ? trust : "",
                    "QUERYTAB_ALERTS_EMAIL",
                    "finops@example.com",
                    "QUERYTAB_SMTP_HOST",
                    host,
                    "QUERYTAB_SMTP_PORT",
                    String.valueOf(server.port()),
                    "QUERYTAB_SMTP_SECURITY",
                    security,
                    "QUERYTAB_SMTP_FROM",
                    "tab@example.com",
                    "QUERYTAB_SMTP_USERNAME",
                    "tab",
                    "QUERYTAB_SMTP_PASSWORD",
                    password),
                "alerts",
                "test")
            .redirectErrorStream(true)
            .start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor() == 0).as(said).isEqualTo(!server.messages.isEmpty());
    assertThat(said).doesNotContain(password);
    assertThat(server.saidInTheClear).isSubsetOf("EHLO", "STARTTLS", "QUIT");
    return said;
  }

  @ParameterizedTest
  @ValueSource(strings = {"starttls", "tls"})
  void aMessageArrivesOverTlsWithThePassword(String security) throws Exception {
    try (SecureMailServer server = new SecureMailServer(tls, security.equals("tls"))) {
      assertThat(sendTest(server, security, "localhost", SecureMailServer.PASSWORD, true))
          .contains("Sent to finops@example.com");
      assertThat(server.messages)
          .singleElement()
          .asString()
          .contains("To: finops@example.com", "This is a test");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "starttls, localhost, not-the-one, true, wrong password",
    "starttls, localhost, plum-kettle, false, certification path",
    "tls, 127.0.0.1, plum-kettle, true, subject alternative names",
    "starttls, 127.0.0.1, plum-kettle, true, subject alternative names"
  })
  void aWrongPasswordOrCertificateIsNamedAndNothingIsSent(
      String security, String host, String password, boolean trusted, String cause)
      throws Exception {
    try (SecureMailServer server = new SecureMailServer(tls, security.equals("tls"))) {
      assertThat(sendTest(server, security, host, password, trusted)).contains(cause);
      assertThat(server.messages).isEmpty();
    }
  }
}
