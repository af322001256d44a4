package dev.querytab.pages;

/** The address names something that is not in the store. The message says what. */
public final class NoSuchPage extends RuntimeException {
  public NoSuchPage(String message) {
    super(message);
  }
}
