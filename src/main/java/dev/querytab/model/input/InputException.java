package dev.querytab.model.input;

/** Something the user gave us is wrong. The message names the cause and the place. */
public final class InputException extends RuntimeException {
  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }
}
