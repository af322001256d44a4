package dev.querytab.ingest.rows;

import com.google.common.base.CharMatcher;
import dev.querytab.model.input.InputException;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the values of options, which are SQL literals such as 90.0 and TIMESTAMP "...". */
final class OptionValues {
  private static final CharMatcher QUOTES = CharMatcher.anyOf("\"'");

  /** With a comma, three digits after it could be thousands. */
  private static final Pattern DAYS =
      Pattern.compile("(?![1-9]\\d{0,2},\\d{3}$)\\d{1,15}([.,]\\d{1,25})?([eE][-+]?\\d\\d?)?");

  private OptionValues() {}

  /** The column that holds the option: option_value in a row of the view, or else its own. */
  static Optional<ExportColumn> find(ExportRow row, ExportColumn option) {
    if (!row.has(ExportColumn.OPTION_NAME)) {
      return Optional.of(option).filter(column -> row.text(column) != null);
    }
    if (!option.isNamed(row.required(ExportColumn.OPTION_NAME))) {
      return Optional.empty();
    }
    row.required(ExportColumn.OPTION_VALUE);
    return Optional.of(ExportColumn.OPTION_VALUE);
  }

  static Optional<Double> days(ExportRow row, ExportColumn option) {
    return find(row, option).map(column -> row.parsed(column, OptionValues::days));
  }

  static Optional<Instant> time(ExportRow row, ExportColumn option) {
    return find(row, option).map(column -> row.parsed(column, OptionValues::time));
  }

  static Optional<Integer> timeTravelHours(ExportRow row, ExportColumn option) {
    return find(row, option).map(column -> row.parsed(column, OptionValues::timeTravelHours));
  }

  private static int timeTravelHours(String literal) {
    long hours = CountParser.parse(QUOTES.trimFrom(literal));
    if (hours < 48 || hours > 168) {
      throw new InputException(literal + " is not a time-travel window, which is 48 to 168 hours");
    }
    return (int) hours;
  }

  private static double days(String literal) {
    String text = QUOTES.trimFrom(literal);
    if (!DAYS.matcher(text).matches()) {
      throw InputException.ofValue(text, "is not plainly a number of days");
    }
    return Double.parseDouble(text.replace(',', '.'));
  }

  private static Instant time(String literal) {
    String text = QUOTES.trimFrom(literal.replaceFirst("(?i)^TIMESTAMP\\s*", ""));
    return TimestampParser.parseAnyYear(text);
  }
}
