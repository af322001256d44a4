package dev.querytab.model.filter;

import dev.querytab.model.facts.Location;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Something to group or filter spend by. The label key is empty unless the kind is LABEL. */
public record Dimension(Kind kind, String labelKey) {
  /**
   * The table of dimensions. Commands, the API, pages, budgets and job lists need only a row here
   * and a case in {@code JobKind.lacks}: the row's SQL fills a column of the derived usage. Users
   * type the constant's name, in lower case and with hyphens.
   */
  @SuppressWarnings("ImmutableEnumChecker") // The parsers have no state.
  public enum Kind {
    USER("User", "(no user)", Topic.WHO, "user_email", Dimension::lowerCase),
    ACCOUNT("Account type", "(no user)", Topic.WHO, null, Dimension::accountType),
    TEAM("Team", "(no team)", Topic.WHO, null),
    LABEL("Label", "(unlabelled)", Topic.OTHER, null),
    WORKLOAD("Workload", "(no workload)", Topic.WHAT, null),
    FINGERPRINT("Query", "(no query text)", Topic.WHAT, "fingerprint", Dimension::fingerprint),
    PROJECT("Project", "(project unknown)", Topic.WHO, "project", Dimension::lowerCase),
    LOCATION("Location", "(no location)", Topic.WHO, "location", Location::parse),
    DAY("Day", "(no day)", Topic.OTHER, null, text -> Period.parseDay(text).toString()),
    TOOL("Tool", "(unknown tool)", Topic.WHAT, null),
    ORIGIN("Model, dashboard or DAG", "(not named by a tool)", Topic.WHAT, "origin"),
    STATEMENT(
        "Statement type",
        "(unknown type)",
        Topic.WHAT,
        "coalesce(statement_type, job_type)",
        Dimension::upperCase),
    TABLE("Table read", "(no table read)", Topic.TABLES, null),
    DATASET("Dataset read", "(no table read)", Topic.TABLES, null),
    WRITTEN_TABLE("Table written", "(no table written)", Topic.TABLES, "destination"),
    WRITTEN_DATASET(
        "Dataset written",
        "(no table written)",
        Topic.TABLES,
        "regexp_replace(destination, '[.][^.]*$', '')");

    private final String title;
    private final String unattributed;
    private final Topic topic;
    private final @Nullable String sql;
    private final UnaryOperator<String> parser;

    /** For values that are stored just as users type them. */
    Kind(String title, String unattributed, Topic topic, @Nullable String sql) {
      this(title, unattributed, topic, sql, UnaryOperator.identity());
    }

    /**
     * Declares a dimension.
     *
     * @param unattributed the name of the row for jobs without a value, in brackets
     * @param sql see {@link #sql()}
     * @param parser puts a typed value in the stored spelling, or throws {@link InputException}
     */
    Kind(
        String title,
        String unattributed,
        Topic topic,
        @Nullable String sql,
        UnaryOperator<String> parser) {
      this.title = title;
      this.unattributed = unattributed;
      this.topic = topic;
      this.sql = sql;
      this.parser = parser;
    }

    public Dimension dimension() {
      return new Dimension(this, "");
    }

    /**
     * A job's value, as a DuckDB expression over the table {@code jobs}. A dimension that depends
     * on the settings, or in which a job has several values, has none, and a case in {@code
     * ValueSql} instead.
     */
    public String sql() {
      if (sql == null) {
        throw new IllegalStateException(
            this + " needs SQL in Dimension.Kind, or else a case in ValueSql");
      }
      return sql;
    }

    public boolean hasSql() {
      return sql != null;
    }

    String parse(String value) {
      return parser.apply(value);
    }

    private String key() {
      return lowerCase(name()).replace('_', '-');
    }
  }

  /** The heading under which menus offer a dimension. */
  public enum Topic {
    WHO,
    WHAT,
    TABLES,
    OTHER;

    public List<Kind> kinds() {
      return Arrays.stream(Kind.values()).filter(kind -> kind.topic == this).toList();
    }
  }

  private static final String LABEL_PREFIX = "label:";

  public static Dimension label(String key) {
    return new Dimension(Kind.LABEL, key);
  }

  /** The dimensions in which a job group has one value: all but days, labels and tables read. */
  public static List<Dimension> singleValued() {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind != Kind.DAY && kind != Kind.LABEL)
        .map(Kind::dimension)
        .filter(dimension -> !dimension.splitsJobs())
        .toList();
  }

  public static Optional<Dimension> find(String text) {
    if (text.regionMatches(true, 0, LABEL_PREFIX, 0, LABEL_PREFIX.length())
        && text.length() > LABEL_PREFIX.length()) {
      return Optional.of(label(text.substring(LABEL_PREFIX.length())));
    }
    return Arrays.stream(Kind.values())
        .filter(kind -> kind != Kind.LABEL && kind.key().equalsIgnoreCase(text))
        .map(Kind::dimension)
        .findFirst();
  }

  public static Dimension parse(String text) {
    String problem = "\"%s\" is not a dimension. Use one of: %s";
    return find(text)
        .orElseThrow(() -> new InputException(problem.formatted(text, String.join(", ", keys()))));
  }

  /** Every key, for help texts: "user, account, … or written-dataset". */
  public static String choices() {
    List<String> keys = keys();
    int last = keys.size() - 1;
    return String.join(", ", keys.subList(0, last)) + " or " + keys.get(last);
  }

  private static List<String> keys() {
    return Arrays.stream(Kind.values())
        .map(kind -> kind == Kind.LABEL ? LABEL_PREFIX + "KEY" : kind.key())
        .toList();
  }

  public String title() {
    return kind == Kind.LABEL ? "Label " + labelKey : kind.title;
  }

  /** The name of the row for jobs without a value. */
  public String unattributed() {
    return kind.unattributed;
  }

  /** Whether a job can have several values here, and so shares its cost among them. */
  public boolean splitsJobs() {
    return kind == Kind.TABLE || kind == Kind.DATASET;
  }

  /** The key, as it is written in commands and URLs. */
  @Override
  public String toString() {
    return kind == Kind.LABEL ? LABEL_PREFIX + labelKey : kind.key();
  }

  private static String lowerCase(String value) {
    return value.toLowerCase(Locale.ROOT);
  }

  private static String upperCase(String value) {
    return value.toUpperCase(Locale.ROOT);
  }

  private static String accountType(String value) {
    return matching(value, "person|service", "an account type: person or service");
  }

  private static String fingerprint(String value) {
    return matching(value, "[0-9a-f]{16}", "a fingerprint (16 hexadecimal digits)");
  }

  private static String matching(String value, String pattern, String expected) {
    if (!lowerCase(value).matches(pattern)) {
      throw new InputException("\"" + value + "\" is not " + expected);
    }
    return lowerCase(value);
  }
}
