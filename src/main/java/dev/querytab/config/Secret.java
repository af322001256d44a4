package dev.querytab.config;

/**
 * A password, token or webhook address. Its {@code toString} hides it, to keep it out of messages.
 */
public record Secret(String value) {
  @Override
  public String toString() {
    return "(secret)";
  }
}
