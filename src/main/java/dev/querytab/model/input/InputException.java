package dev.querytab.model.input;

import com.google.common.base.Ascii;

/** Something the user gave us is wrong. The message names the cause and the place. */
public final class InputException extends RuntimeException {
  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Quotes the start of a bad value, followed by what is wrong with it. */
  public static InputException ofValue(String value, String problem) {
    return new InputException("\"" + Ascii.truncate(value, 60, "...") + "\" " + problem);
  }
}
