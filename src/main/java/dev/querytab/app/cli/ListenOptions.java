package dev.querytab.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.app.web.ListenAddress;
import dev.querytab.config.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the server listens. */
final class ListenOptions {
  @Option(
      names = "--host",
      paramLabel = "HOST",
      description =
          "The address to listen on (default: 127.0.0.1). Any but loopback needs sign-in.")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port (default: 8080; 0 for any free one).")
  private @Nullable Integer port;

  ListenAddress address(Settings settings) {
    return ListenAddress.claim(
        requireNonNullElse(host, settings.host()),
        requireNonNullElse(port, settings.port()),
        settings.auth().required());
  }

  /** For the demo, which must not take a host that was configured for a server with sign-in. */
  ListenAddress addressWithoutSignIn(Settings settings) {
    String configured = settings.auth().required() ? "127.0.0.1" : settings.host();
    return ListenAddress.claim(
        requireNonNullElse(host, configured), requireNonNullElse(port, settings.port()), false);
  }
}
