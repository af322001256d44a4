package dev.querytab.config;

import java.util.List;
import java.util.function.Supplier;

/**
 * The settings in force, which can be replaced while the server runs. Long-lived objects keep this
 * holder, and ask it once for each piece of work.
 */
public final class SettingsHolder implements Supplier<Settings> {
  /** The version goes up with each replacement, and belongs in the key of every cache. */
  public record Versioned(Settings settings, long version) {}

  private volatile Versioned current;

  public SettingsHolder(Settings initial) {
    current = new Versioned(initial, 0);
  }

  @Override
  public Settings get() {
    return current.settings();
  }

  public Versioned versioned() {
    return current;
  }

  /**
   * Takes effect for all work that starts after it returns.
   *
   * @throws IllegalArgumentException if a setting differs that is applied only at start-up
   */
  public synchronized void replace(Settings next) {
    if (!startupOnly(next).equals(startupOnly(get()))) {
      throw new IllegalArgumentException(
          "The data directory, the address, sign-in and privacy.keep-query-text need a restart");
    }
    current = new Versioned(next, current.version() + 1);
  }

  private static List<Object> startupOnly(Settings settings) {
    return List.of(
        settings.data(),
        settings.host(),
        settings.port(),
        settings.auth(),
        settings.keepQueryText());
  }
}
