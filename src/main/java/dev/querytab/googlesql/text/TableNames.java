package dev.querytab.googlesql.text;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the parts of a table's name that differ between runs of one query: first date shards,
 * decorators and the names that known tools make, then whatever {@link GeneratedNames} finds.
 */
final class TableNames {
  private static final String YEAR = "(?:19|20)\\d\\d";
  private static final String MONTH = "(?:0[1-9]|1[0-2])";
  private static final String DAY = "(?:0[1-9]|[12]\\d|3[01])";
  private static final String TIME = "(?:[_T]?\\d\\d(?:_?\\d\\d){0,2})?";

  static final String WHOLE_DAY = YEAR + "[_-]?" + MONTH + "[_-]?" + DAY;

  /** A day (with or without a time) or a month; before a wildcard, any start of a date. */
  private static final Pattern SHARD =
      Pattern.compile(
          "(?<!\\d)(?:%1$s[_-]?%2$s(?:[_-]?%3$s%4$s)?(?![0-9A-Za-z])|(?:19|20)\\d{0,6}(?=\\*))"
              .formatted(YEAR, MONTH, DAY, TIME));

  private static final Pattern TEMPORARY =
      Pattern.compile("(?i)(?<![a-z])(?:te?mp|staging|stage|stg|scratch)(?![a-z])");

  private static final Pattern RANDOM_ID =
      Pattern.compile(
          "(?i)[0-9a-f]{8}(?:[_-][0-9a-f]{4}){3}[_-][0-9a-f]{12}"
              + "|(?<![0-9a-z])(?=[a-f]{0,39}\\d)[0-9a-f]{8,64}(?![0-9a-z])");

  private record ToolName(Pattern name, String replacement) {
    ToolName(String name, String replacement) {
      this(Pattern.compile(name), replacement);
    }
  }

  private static final List<ToolName> TOOL_NAMES =
      List.of(
          new ToolName("^(.*__dbt_(?:tmp|backup))[_0-9]*$", "$1"),
          new ToolName("^_script[0-9a-f]{8,}$", "_script{id}"),
          new ToolName("^_[0-9a-f]{32,}$", "_{id}"),
          new ToolName("^anon(?:ev_)?[0-9a-f][0-9a-zA-Z_]{15,}$", "anon{id}"),
          new ToolName("^((?:beam_)?temp_(?:dataset|table)_).*\\d.*$", "$1{id}"),
          new ToolName("^bqdf[0-9_].*$", "bqdf{id}"),
          new ToolName("^(__temp_.*_)[0-9a-z]{8}$", "$1{id}"),
          new ToolName("^LR_[0-9A-Z]{8,}_(.*)$", "LR_{id}_$1"));

  /** How those of the tools' names begin that need have neither a digit nor two underscores. */
  private static final String[] TOOL_PREFIXES = {"_", "ANON", "BQDF", "LR_"};

  /** BigQuery allows 1,024 bytes. Anything longer is no name, and is not worth matching. */
  static final int MAX_PART_LENGTH = 1024;

  /** The same tables and aliases come again and again, and each takes a dozen patterns. */
  private static final LoadingCache<String, String> GENERALIZED =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(1_000_000)
          .weigher((String name, String generalized) -> name.length())
          .build(name -> GeneratedNames.generalize(withoutKnownParts(name)));

  private TableNames() {}

  /** The dotted name alone, without backticks, brackets, spacing or comments between its parts. */
  static String bare(String written) {
    StringBuilder name = new StringBuilder(written.length());
    for (Token token : Lexer.splitEitherDialect(written).toList()) {
      if (token.kind() == Token.Kind.QUOTED) {
        name.append(token.text(written).replace("`", ""));
      } else if (token.kind() != Token.Kind.COMMENT
          && !token.is(written, '[')
          && !token.is(written, ']')) {
        name.append(written, token.start(), token.end());
      }
    }
    return name.toString();
  }

  static String generalize(String bare) {
    int table = bare.lastIndexOf('.') + 1;
    int dataset = bare.lastIndexOf('.', table - 2) + 1;
    byte[] name = Characters.of(bare).bytes();
    return isOrdinary(name, table, bare.length())
            && (table == 0 || isOrdinary(name, dataset, table - 1))
        ? bare
        : GENERALIZED.get(bare);
  }

  /**
   * Whether a name without dots is sure to stay as it is, in any case. That is quick to tell of
   * nearly all names, which spares them the patterns.
   */
  static boolean isOrdinary(byte[] text, int start, int end) {
    // An alias such as t0.
    if (end - start == 2 && Character.isLetter(text[start]) && Lexer.isDigit(text[start + 1])) {
      return true;
    }
    for (String prefix : TOOL_PREFIXES) {
      int same = 0;
      while (same < prefix.length() && Keyword.upper(text[start + same]) == prefix.charAt(same)) {
        same++;
      }
      if (same == prefix.length()) {
        return false;
      }
    }
    return GeneratedNames.isMadeOfWords(text, start, end);
  }

  static String withoutDates(String name) {
    return SHARD.matcher(name).replaceAll("{date}");
  }

  static String withoutKnownParts(String bare) {
    if (!mayVary(bare)) {
      return bare;
    }
    List<String> parts = new ArrayList<>(Splitter.on('.').splitToList(bare));
    int last = parts.size() - 1;
    parts.set(last, generalizeTable(parts.get(last)));
    if (last > 0) {
      parts.set(last - 1, withoutGeneratedId(parts.get(last - 1)));
    }
    return String.join(".", parts);
  }

  /** Skips most names quickly: a date has at least two digits, and so has nearly any id. */
  private static boolean mayVary(String name) {
    int digits = 0;
    for (int i = 0; i < name.length(); i++) {
      digits += Lexer.isDigit(name.charAt(i)) ? 1 : 0;
    }
    return digits >= 2 || name.contains("__") || name.contains("LR_");
  }

  private static String generalizeTable(String table) {
    if (table.length() > MAX_PART_LENGTH) {
      return table;
    }
    int decorator = CharMatcher.anyOf("$@").indexIn(table);
    String name = decorator < 0 ? table : table.substring(0, decorator);
    String generalized = withoutDates(withoutGeneratedId(name));
    return decorator < 0 ? generalized : generalized + table.charAt(decorator) + "{id}";
  }

  private static String withoutGeneratedId(String name) {
    if (name.length() > MAX_PART_LENGTH) {
      return name;
    }
    for (ToolName toolName : TOOL_NAMES) {
      Matcher matcher = toolName.name().matcher(name);
      if (matcher.matches()) {
        return matcher.replaceFirst(toolName.replacement());
      }
    }
    return TEMPORARY.matcher(name).find() ? RANDOM_ID.matcher(name).replaceAll("{id}") : name;
  }
}
