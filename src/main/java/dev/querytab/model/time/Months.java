package dev.querytab.model.time;

import dev.querytab.model.input.InputException;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Calendar months as users write and read them. */
public final class Months {
  private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern("MMMM yyyy", Locale.US);

  private static final DateTimeFormatter SHORT = DateTimeFormatter.ofPattern("MMM yyyy", Locale.US);

  private Months() {}

  public static YearMonth parse(String text) {
    if (!text.strip().matches("(19[7-9]\\d|2\\d{3})-(0[1-9]|1[0-2])")) {
      throw new InputException("\"" + text + "\" is not a month such as 2026-07");
    }
    return YearMonth.parse(text.strip());
  }

  public static String name(YearMonth month) {
    return NAME.format(month);
  }

  public static String shortName(YearMonth month) {
    return SHORT.format(month);
  }

  public static Period period(YearMonth month, ZoneId zone) {
    return new Period(month.atDay(1), month.atEndOfMonth(), zone);
  }
}
