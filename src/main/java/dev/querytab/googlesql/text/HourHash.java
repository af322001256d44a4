package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Hashes a text's literals with timestamps rounded down to the hour. Runs of one query with the
 * same hash could share a cached result if their caller rounded the time.
 */
final class HourHash {
  private static final Pattern WITHIN_THE_HOUR =
      Pattern.compile("(['\"]\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d):[\\d:.]+");

  /** Seconds since 1970, and any smaller units after them. */
  private static final Pattern EPOCH = Pattern.compile("(\\d{10})(\\d{3}){0,2}");

  private static final String FROM_EPOCH = "TIMESTAMP_";

  private HourHash() {}

  /** Null if the text spells out no timestamp. */
  static @Nullable Long of(String sql, List<Token> tokens) {
    StringBuilder literals = new StringBuilder();
    boolean any = false;
    for (int index = 0; index < tokens.size(); index++) {
      Token token = tokens.get(index);
      if (token.kind() == Kind.STRING || token.kind() == Kind.NUMBER) {
        String literal = token.text(sql);
        String rounded = literal;
        if (token.kind() == Kind.STRING) {
          Matcher time = WITHIN_THE_HOUR.matcher(literal);
          rounded = time.lookingAt() ? time.replaceFirst("$1") : literal;
        } else if (index >= 2
            && sql.regionMatches(
                true, tokens.get(index - 2).start(), FROM_EPOCH, 0, FROM_EPOCH.length())) {
          rounded = hourOf(literal);
        }
        any |= !rounded.equals(literal);
        literals.append(rounded).append('\0');
      }
    }
    return any ? Fingerprint.hash(literals.toString()) : null;
  }

  private static String hourOf(String number) {
    Matcher epoch = EPOCH.matcher(number);
    return epoch.matches() ? "hour " + Long.parseLong(epoch.group(1)) / 3600 : number;
  }
}
