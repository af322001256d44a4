package dev.querytab.model.time;

import com.google.common.collect.Range;
import dev.querytab.model.input.InputException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Whole days, both ends included, in a reporting zone. */
public record Period(LocalDate from, LocalDate to, ZoneId zone) {
  /** Google bills by the day in this zone, wherever a job ran. */
  public static final ZoneId INVOICE_ZONE = ZoneId.of("America/Los_Angeles");

  /** The quarter of an hour by which usage is summed. Zone offsets must be multiples of it. */
  public static final Duration QUARTER = Duration.ofMinutes(15);

  private static final int MAX_DAYS = 36_600;

  /** Late enough that a zone's offset comes from its current rules, not from its history. */
  private static final Instant FAR_FUTURE = Instant.parse("2100-01-01T00:00:00Z");

  public Period {
    if (to.isBefore(from)) {
      throw new InputException("The period ends (" + to + ") before it starts (" + from + ")");
    }
    if (ChronoUnit.DAYS.between(from, to) > MAX_DAYS) {
      throw new InputException("The period from " + from + " to " + to + " is over 100 years long");
    }
  }

  public static Period endingOn(LocalDate last, int days, ZoneId zone) {
    return new Period(last.minusDays(days - 1L), last, zone);
  }

  public static LocalDate parseDay(String text) {
    try {
      LocalDate day = LocalDate.parse(text.strip());
      if (day.getYear() < 1970 || day.getYear() > 2999) {
        throw new InputException(day + " is not a date between 1970 and 2999");
      }
      return day;
    } catch (DateTimeParseException e) {
      throw new InputException("\"" + text + "\" is not a date such as 2026-07-31", e);
    }
  }

  public static ZoneId parseZone(String text) {
    try {
      ZoneId zone =
          ZoneId.of(
              ZoneId.getAvailableZoneIds().stream()
                  .filter(text.strip()::equalsIgnoreCase)
                  .findFirst()
                  .orElse(text.strip()));
      if (zone.getRules().getOffset(FAR_FUTURE).getTotalSeconds() % QUARTER.toSeconds() != 0) {
        throw new DateTimeException("No place is at such an offset");
      }
      return zone;
    } catch (DateTimeException e) {
      throw new InputException(
          "\"" + text + "\" is not a time zone such as Europe/Paris or UTC", e);
    }
  }

  public Instant start() {
    return from.atStartOfDay(zone).toInstant();
  }

  /** The first instant after the period. */
  public Instant end() {
    return to.plusDays(1).atStartOfDay(zone).toInstant();
  }

  public int length() {
    return (int) ChronoUnit.DAYS.between(from, to) + 1;
  }

  public List<LocalDate> days() {
    return from.datesUntil(to.plusDays(1)).toList();
  }

  public Period day(LocalDate day) {
    return new Period(day, day, zone);
  }

  public LocalDate dayOf(Instant instant) {
    return LocalDate.ofInstant(instant, zone);
  }

  public boolean contains(LocalDate day) {
    return !day.isBefore(from) && !day.isAfter(to);
  }

  public Range<Instant> range() {
    return Range.closedOpen(start(), end());
  }
}
