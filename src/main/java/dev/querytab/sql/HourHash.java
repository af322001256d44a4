package dev.querytab.sql;

import dev.querytab.sql.Token.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells which texts would be the same if their timestamps were rounded down to the hour. */
final class HourHash {
  private static final Pattern WITHIN_THE_HOUR =
      Pattern.compile("(?<=^['\"]\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d):[\\d:.]+");

  /** Seconds since 1970, and any smaller units after them. */
  private static final Pattern EPOCH = Pattern.compile("(\\d{10})(\\d{3}){0,2}");

  private HourHash() {}

  /** Null if the text spells out no timestamp. */
  static @Nullable Long of(String sql, List<Token> tokens) {
    long hash = 0;
    boolean any = false;
    for (int index = 0; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.kind() == Kind.STRING || token.kind() == Kind.NUMBER) {
        String literal = token.text(sql);
        String rounded =
            token.kind() == Kind.STRING
                ? WITHIN_THE_HOUR.matcher(literal).replaceFirst("")
                : index >= 2
                        && tokens
                            .get(index - 2)
                            .text(sql)
                            .regionMatches(true, 0, "TIMESTAMP_", 0, 10)
                    ? hourOf(literal)
                    : literal;
        any |= !rounded.equals(literal);
        hash = 31 * hash + Fingerprint.hash(rounded);
      }
    }
    return any ? hash : null;
  }

  private static String hourOf(String number) {
    Matcher epoch = EPOCH.matcher(number);
    return epoch.matches() ? "hour " + Long.parseLong(epoch.group(1)) / 3600 : number;
  }
}
