package dev.querytab.app.pages;

/** The address names something that is not in the store. The message says what. */
public final class PageNotFoundException extends RuntimeException {
  public PageNotFoundException(String message) {
    super(message);
  }
}
