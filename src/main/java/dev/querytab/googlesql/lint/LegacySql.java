package dev.querytab.googlesql.lint;

import com.google.common.base.Ascii;
import dev.querytab.googlesql.text.Token;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds legacy SQL. It works on tokens, because legacy SQL does not parse as GoogleSQL. */
final class LegacySql extends SqlRule {
  /** The construct that shows a text to be legacy SQL. */
  record Marker(int offset, String what) {}

  private static final Pattern PREFIX_COMMENT = Pattern.compile("(?i)#\\s*legacySQL\\s*");
  private static final Pattern BRACKETED_TABLE = Pattern.compile("\\[[\\w?:-]++\\.[\\w?.:$@-]++]");

  LegacySql() {
    super(
        "Legacy SQL",
        RuleEffect.SLOTS,
        "Rewrite it in GoogleSQL. Google is restricting legacy SQL, which cannot use materialized"
            + " views, and Querytab cannot check it.",
        "SELECT order_id FROM [acme:shop.orders]",
        "SELECT order_id FROM `acme.shop.orders`",
        "The dialects differ: in legacy SQL a comma between tables means UNION ALL, COUNT(DISTINCT)"
            + " is an estimate, and repeated fields are flattened.");
  }

  @Override
  void check(LintContext context) {
    Marker marker = context.legacy;
    if (marker != null) {
      context.remark(
          this, marker.offset(), "The query is legacy SQL: it uses " + marker.what() + ".", null);
    }
  }

  static @Nullable Marker find(String sql, List<Token> tokens) {
    Token previous = null;
    for (Token token : tokens) {
      if (token.kind() == Token.Kind.COMMENT) {
        if (previous == null && PREFIX_COMMENT.matcher(token.text(sql)).matches()) {
          return new Marker(token.start(), "the #legacySQL prefix");
        }
        continue;
      }
      String what = previous == null ? null : marker(sql, previous, token);
      if (what != null) {
        return new Marker(token.start(), what);
      }
      previous = token;
    }
    return null;
  }

  private static @Nullable String marker(String sql, Token previous, Token token) {
    if (token.isWord(sql, "EACH")
        && (previous.isWord(sql, "JOIN") || previous.isWord(sql, "GROUP"))) {
      return Ascii.toUpperCase(previous.text(sql)) + " EACH";
    }
    if (token.is(sql, '(')) {
      for (String function :
          List.of("TABLE_DATE_RANGE", "TABLE_DATE_RANGE_STRICT", "TABLE_QUERY")) {
        if (previous.isWord(sql, function)) {
          return function;
        }
      }
    }
    boolean bracketed =
        token.is(sql, '[')
            && (previous.isWord(sql, "FROM") || previous.isWord(sql, "JOIN"))
            && BRACKETED_TABLE.matcher(sql).region(token.start(), sql.length()).lookingAt();
    return bracketed ? "a table name in square brackets" : null;
  }
}
