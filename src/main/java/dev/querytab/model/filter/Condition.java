package dev.querytab.model.filter;

import dev.querytab.model.facts.Accounts;
import dev.querytab.model.input.InputException;
import org.jspecify.annotations.Nullable;

/** Keeps the jobs that have this value in a dimension; if it is null, those that have none. */
public record Condition(Dimension dimension, @Nullable String value) {
  /** Stands for null in commands and URLs. A label's value may be empty, but never this. */
  public static final String NONE = "(none)";

  /** The value given to slots that were billed and not used. No job has it. */
  public static final String IDLE = Accounts.IDLE;

  /** Reads DIMENSION=VALUE. */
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
    Dimension.Kind kind = dimension.kind();
    if (kind != Dimension.Kind.DAY) {
      if (value.equals(NONE) || (value.isEmpty() && kind != Dimension.Kind.LABEL)) {
        return new Condition(dimension, null);
      }
      if (value.equals(IDLE)) {
        return new Condition(dimension, IDLE);
      }
    }
    return new Condition(dimension, kind.parse(value));
  }

  /** In the form DIMENSION=VALUE. */
  public String written() {
    return dimension + "=" + writtenValue();
  }

  public String writtenValue() {
    return value == null ? NONE : value;
  }
}
