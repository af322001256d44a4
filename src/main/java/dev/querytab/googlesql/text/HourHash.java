package dev.querytab.googlesql.text;

import dev.querytab.googlesql.text.Token.Kind;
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
  static @Nullable Long of(Tokens tokens) {
    boolean any = false;
    for (int index = tokens.nextRare(0);
        index < tokens.size() && !any;
        index = tokens.nextRare(index + 1)) {
      any = mayBeTime(tokens, index) && !rounded(tokens, index).equals(tokens.text(index));
    }
    if (!any) {
      return null;
    }
    StringBuilder literals = new StringBuilder();
    for (int index = 0; index < tokens.size(); index++) {
      if (tokens.is(index, Kind.STRING) || tokens.is(index, Kind.NUMBER)) {
        literals.append(mayBeTime(tokens, index) ? rounded(tokens, index) : tokens.text(index));
        literals.append('\0');
      }
    }
    return Fingerprint.hash(literals.toString());
  }

  private static boolean mayBeTime(Tokens tokens, int index) {
    if (tokens.is(index, Kind.STRING)) {
      return tokens.end(index) - tokens.start(index) > "'2026-07-31 06:".length()
          && Lexer.isDigit(tokens.bytes()[tokens.start(index) + 1]);
    }
    return tokens.is(index, Kind.NUMBER)
        && index >= 2
        && tokens.spells(tokens.start(index - 2), FROM_EPOCH);
  }

  private static String rounded(Tokens tokens, int index) {
    String literal = tokens.text(index);
    if (tokens.is(index, Kind.NUMBER)) {
      return hourOf(literal);
    }
    Matcher time = WITHIN_THE_HOUR.matcher(literal);
    return time.lookingAt() ? time.replaceFirst("$1") : literal;
  }

  private static String hourOf(String number) {
    Matcher epoch = EPOCH.matcher(number);
    return epoch.matches() ? "hour " + Long.parseLong(epoch.group(1)) / 3600 : number;
  }
}
