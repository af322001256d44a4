package dev.querytab.model.input;

import com.google.common.base.Ascii;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something the user gave us is wrong. The message names the cause and the place. */
public final class InputException extends RuntimeException {
  private final @Nullable String field;

  public InputException(String message) {
    this(message, null, null);
  }

  public InputException(String message, Throwable cause) {
    this(message, cause, null);
  }

  private InputException(String message, @Nullable Throwable cause, @Nullable String field) {
    super(message, cause);
    this.field = field;
  }

  /** For a mistake in one of several values, so that a form can show it beside that field. */
  public static InputException inField(String field, String message) {
    return new InputException(message, null, field);
  }

  public Optional<String> field() {
    return Optional.ofNullable(field);
  }

  /** Quotes the start of a bad value, followed by what is wrong with it. */
  public static InputException ofValue(String value, String problem) {
    return new InputException("\"" + Ascii.truncate(value, 60, "...") + "\" " + problem);
  }
}
