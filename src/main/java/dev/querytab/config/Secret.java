package dev.querytab.config;

/** A webhook's address or a password. It cannot slip into a message by being printed. */
public record Secret(String value) {
  @Override
  public String toString() {
    return "(secret)";
  }
}
