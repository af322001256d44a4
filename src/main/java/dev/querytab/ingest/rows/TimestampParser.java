package dev.querytab.ingest.rows;

import com.google.common.primitives.Longs;
import dev.querytab.model.input.InputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a TIMESTAMP as BigQuery's tools write one. Without a zone it is UTC, as bq prints it. */
final class TimestampParser {
  private static final Pattern YEAR_FIRST =
      Pattern.compile(
          "(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)[T ](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)? ?(?:Z|UTC|GMT|([+-]\\d\\d(?::?\\d\\d)?))?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}\\b.*");
  private static final Pattern DATE_ONLY = Pattern.compile("\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?");
  private static final Pattern EPOCH =
      Pattern.compile("\\d{1,19}(\\.\\d{1,18})?([eE]\\+?\\d\\d?)?");

  /** BigQuery is no older. From here to LATEST, an epoch time's digit count shows its unit. */
  private static final Instant EARLIEST = Instant.parse("2010-01-01T00:00:00Z");

  private static final Instant LATEST = Instant.parse("2100-01-01T00:00:00Z");
  private static final int DIGITS_OF_SECONDS = 10;

  private TimestampParser() {}

  static Instant parse(String text) {
    Instant instant = parseAnyYear(text);
    if (instant.isBefore(EARLIEST) || instant.isAfter(LATEST)) {
      throw InputException.ofValue(text, "is not a time between 2010 and 2100");
    }
    return instant;
  }

  /** A DATE, to which a spreadsheet or pandas may have added midnight. */
  static LocalDate date(String text) {
    boolean bare = DATE_ONLY.matcher(text).matches();
    if (bare || YEAR_FIRST.matcher(text).matches()) {
      LocalDateTime time =
          LocalDateTime.ofInstant(parse(bare ? text + " 00:00" : text), ZoneOffset.UTC);
      if (time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        return time.toLocalDate();
      }
    }
    throw InputException.ofValue(text, "is not a date such as 2026-07-31");
  }

  /** For an expiration, which may be centuries away. */
  static Instant parseAnyYear(String text) {
    try {
      return read(text);
    } catch (DateTimeException e) {
      throw InputException.ofValue(text, "is not a real date and time");
    }
  }

  private static Instant read(String text) {
    // Our own queries write microseconds.
    Long micros = text.length() == DIGITS_OF_SECONDS + 6 ? Longs.tryParse(text) : null;
    if (micros != null && text.charAt(0) > '0') {
      return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }
    if (text.length() > 4 && !Character.isDigit(text.charAt(4))) {
      Matcher time = YEAR_FIRST.matcher(text);
      if (time.matches()) {
        int nanos = part(text, time, 7);
        for (int digits = time.end(7) - time.start(7); digits < 9; digits++) {
          nanos *= 10;
        }
        return LocalDateTime.of(
                part(text, time, 1),
                part(text, time, 2),
                part(text, time, 3),
                part(text, time, 4),
                part(text, time, 5),
                part(text, time, 6),
                nanos)
            .toInstant(time.start(8) < 0 ? ZoneOffset.UTC : ZoneOffset.of(time.group(8)));
      }
    }
    if (EPOCH.matcher(text).matches()) {
      return fromEpoch(text);
    }
    if (YEAR_LAST.matcher(text).matches()) {
      throw InputException.ofValue(
          text,
          "is in a form that may put the day or the month first; write it as 2026-07-31 06:59:59 UTC");
    }
    if (DATE_ONLY.matcher(text).matches()) {
      throw InputException.ofValue(
          text,
          "has no time of day, which decides the day it is billed on; export the whole TIMESTAMP");
    }
    throw InputException.ofValue(text, "is not a time such as 2026-07-31 06:59:59 UTC");
  }

  /** Seconds, milliseconds, microseconds or nanoseconds since 1970. */
  private static Instant fromEpoch(String text) {
    BigDecimal number = new BigDecimal(text);
    int extraDigits = number.precision() - number.scale() - DIGITS_OF_SECONDS;
    if (extraDigits < 0 || extraDigits > 9 || extraDigits % 3 != 0) {
      throw InputException.ofValue(text, "is not a time such as 2026-07-31 06:59:59 UTC");
    }
    if (number.precision() < 8) {
      throw InputException.ofValue(
          text,
          "has lost digits, as numbers do in a spreadsheet; import the file as BigQuery wrote it");
    }
    long micros =
        number.movePointRight(6 - extraDigits).setScale(0, RoundingMode.HALF_UP).longValueExact();
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  private static int part(String text, Matcher time, int group) {
    return time.start(group) < 0
        ? 0
        : Integer.parseInt(text, time.start(group), time.end(group), 10);
  }
}
