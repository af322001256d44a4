package dev.querytab.config;

/** A password, token or webhook address, which {@code toString} hides from messages. */
public record Secret(String value) {
  @Override
  public String toString() {
    return "(secret)";
  }
}
