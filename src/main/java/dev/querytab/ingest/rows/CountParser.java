package dev.querytab.ingest.rows;

import com.google.common.base.CharMatcher;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a count of bytes, rows or milliseconds in the ways that files spell one. */
final class CountParser {
  private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');

  /** 64 PiB: far above any real count, and low enough that sums of them do not overflow. */
  private static final long MAX = 1L << 56;

  /** A count has no fraction, so 1,234 and 1.234 can only be thousands; 1.000 could be one. */
  private static final Pattern GROUPED =
      Pattern.compile(
          "(?!\\d{1,3}\\.000$)([1-9]\\d{0,2}([,.' \\u00a0\\u202f])\\d{3}(?:\\2\\d{3}){0,5})(?:[.,]0{1,2})?");

  private static final Pattern ZERO_FRACTION =
      Pattern.compile("(?![1-9]\\d{0,2}\\.000$)(\\d{1,19})[.,]0+");
  private static final Pattern SCIENTIFIC =
      Pattern.compile("\\d(?:[.,]\\d{1,25})?[eE]\\+?\\d{1,2}");

  private CountParser() {}

  static long parse(String text) {
    if (text.length() <= 16 && DIGITS.matchesAllOf(text)) {
      return Long.parseLong(text);
    }
    BigDecimal count = unusual(text);
    if (count.compareTo(BigDecimal.valueOf(MAX)) > 0) {
      throw new InputException(text + " is too large to be real");
    }
    return count.longValue();
  }

  private static BigDecimal unusual(String text) {
    if (text.length() <= 40 && DIGITS.matchesAllOf(text)) {
      return new BigDecimal(text);
    }
    for (Pattern pattern : List.of(GROUPED, ZERO_FRACTION)) {
      Matcher matcher = pattern.matcher(text);
      if (matcher.matches()) {
        return new BigDecimal(DIGITS.retainFrom(matcher.group(1)));
      }
    }
    if (text.endsWith(".000")) {
      throw new InputException(
          text
              + " may be a whole number or so many thousands; save the file without separators in numbers");
    }
    if (SCIENTIFIC.matcher(text).matches()) {
      BigDecimal count = new BigDecimal(text.replace(',', '.'));
      if (count.scale() < 0) {
        throw new InputException(
            text
                + " has lost digits, as numbers do in a spreadsheet; import the file as BigQuery wrote it");
      }
      if (count.stripTrailingZeros().scale() <= 0) {
        return count;
      }
    }
    throw InputException.ofValue(text, "is not plainly a whole number, zero or more");
  }
}
