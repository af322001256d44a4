package dev.querytab.model.filter;

import dev.querytab.model.facts.Location;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the jobs that have this value in a dimension.
 *
 * @param value null keeps those that have none
 */
public record Condition(Dimension dimension, @Nullable String value) {
  /** Stands for null in commands and URLs. A label's value may be empty, but never this. */
  public static final String NONE = "(none)";

  /** The row of slots that were billed and not used. No job has it. */
  public static final String IDLE = "(idle capacity)";

  /** From DIMENSION=VALUE. */
  public static Condition parse(String text) {
    int equals = text.indexOf('=');
    if (equals < 0) {
      throw new InputException(
          "\"" + text + "\" is not a filter such as user=ada@example.com or label:team=growth");
    }
    return of(Dimension.parse(text.substring(0, equals)), text.substring(equals + 1));
  }

  /** Puts the value in the spelling that the store has. */
  public static Condition of(Dimension dimension, String value) {
    if (dimension.kind() != Dimension.Kind.DAY
        && (value.equals(NONE) || (value.isEmpty() && dimension.kind() != Dimension.Kind.LABEL))) {
      return new Condition(dimension, null);
    }
    if (value.equals(IDLE) && dimension.kind() != Dimension.Kind.DAY) {
      return new Condition(dimension, IDLE);
    }
    return new Condition(
        dimension,
        switch (dimension.kind()) {
          case USER, PROJECT -> value.toLowerCase(Locale.ROOT);
          case ACCOUNT -> matching(value, "person|service", "an account type: person or service");
          case FINGERPRINT ->
              matching(value, "[0-9a-f]{16}", "a fingerprint (16 hexadecimal digits)");
          case STATEMENT -> value.toUpperCase(Locale.ROOT);
          case LOCATION -> Location.parse(value);
          case DAY -> Period.parseDay(value).toString();
          case TEAM, LABEL, TOOL, ORIGIN, TABLE, DATASET, WRITTEN_TABLE, WRITTEN_DATASET -> value;
        });
  }

  private static String matching(String value, String pattern, String expected) {
    String lower = value.toLowerCase(Locale.ROOT);
    if (!lower.matches(pattern)) {
      throw new InputException("\"" + value + "\" is not " + expected);
    }
    return lower;
  }

  /** As {@link #parse} reads it. */
  public String written() {
    return dimension + "=" + writtenValue();
  }

  public String writtenValue() {
    return value == null ? NONE : value;
  }
}
