package dev.querytab.cli;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.config.Settings;
import dev.querytab.web.Address;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the server listens. */
final class ListenOptions {
  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "A loopback address (default: 127.0.0.1).")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The port (default: 8080; 0 for any free one).")
  private @Nullable Integer port;

  Address address(Settings settings) {
    return Address.claim(
        requireNonNullElse(host, settings.host()), requireNonNullElse(port, settings.port()));
  }
}
