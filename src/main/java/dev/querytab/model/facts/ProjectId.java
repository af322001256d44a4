package dev.querytab.model.facts;

import dev.querytab.model.input.InputException;
import java.util.regex.Pattern;

/** Validates a project id, which goes into SQL as an identifier and cannot be a parameter. */
public final class ProjectId {
  private static final Pattern ID = Pattern.compile("([a-z0-9.-]+:)?[a-z0-9][a-z0-9-]{0,62}");

  private ProjectId() {}

  public static String parse(String text) {
    if (!ID.matcher(text).matches()) {
      throw new InputException(
          "\"" + text + "\" is not a project id (lower-case letters, digits and hyphens)");
    }
    return text;
  }
}
