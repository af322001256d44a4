package dev.querytab.model.filter;

import dev.querytab.model.input.InputException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Something that spend can be grouped or filtered by.
 *
 * @param labelKey empty unless the kind is LABEL
 */
public record Dimension(Kind kind, String labelKey) {
  /** The kinds of dimension, each with the name of the row for jobs that have no value in it. */
  public enum Kind {
    USER("User", "(no user)"),
    ACCOUNT("Account type", "(no user)"),
    TEAM("Team", "(no team)"),
    LABEL("Label", "(unlabelled)"),
    FINGERPRINT("Query", "(no query text)"),
    PROJECT("Project", "(project unknown)"),
    LOCATION("Location", "(no location)"),
    DAY("Day", "(no day)"),
    TOOL("Tool", "(unknown tool)"),
    ORIGIN("Model, dashboard or DAG", "(not named by a tool)"),
    STATEMENT("Statement type", "(unknown type)"),
    TABLE("Table read", "(no table read)"),
    DATASET("Dataset read", "(no table read)"),
    WRITTEN_TABLE("Table written", "(no table written)"),
    WRITTEN_DATASET("Dataset written", "(no table written)");

    private final String title;
    private final String unattributed;

    Kind(String title, String unattributed) {
      this.title = title;
      this.unattributed = unattributed;
    }

    public Dimension dimension() {
      return new Dimension(this, "");
    }

    String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  private static final String LABEL_PREFIX = "label:";

  public static Dimension label(String key) {
    return new Dimension(Kind.LABEL, key);
  }

  public static Optional<Dimension> find(String text) {
    if (text.regionMatches(true, 0, LABEL_PREFIX, 0, LABEL_PREFIX.length())
        && text.length() > LABEL_PREFIX.length()) {
      return Optional.of(label(text.substring(LABEL_PREFIX.length())));
    }
    return Arrays.stream(Kind.values())
        .filter(kind -> kind != Kind.LABEL && kind.word().equalsIgnoreCase(text))
        .map(Kind::dimension)
        .findFirst();
  }

  public static Dimension parse(String text) {
    return find(text)
        .orElseThrow(
            () ->
                new InputException(
                    "\"" + text + "\" is not a dimension. Use one of: " + choices()));
  }

  private static String choices() {
    return Arrays.stream(Kind.values())
        .map(kind -> kind == Kind.LABEL ? LABEL_PREFIX + "KEY" : kind.word())
        .collect(Collectors.joining(", "));
  }

  public String title() {
    return kind == Kind.LABEL ? "Label " + labelKey : kind.title;
  }

  public String unattributed() {
    return kind.unattributed;
  }

  /** Whether a job can have several values here, and so shares its cost among them. */
  public boolean splitsJobs() {
    return kind == Kind.TABLE || kind == Kind.DATASET;
  }

  /** As it is written in commands and URLs. */
  @Override
  public String toString() {
    return kind == Kind.LABEL ? LABEL_PREFIX + labelKey : kind.word();
  }
}
