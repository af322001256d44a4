package dev.querytab.model.filter;

import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A filter as the user gave it, before the data supplies the dates that were left out. */
public record FilterRequest(
    @Nullable LocalDate from,
    @Nullable LocalDate to,
    int days,
    ZoneId zone,
    List<Condition> conditions) {
  public static final int DEFAULT_DAYS = 30;

  /** With no dates, the period ends with the newest data; with only a start, it runs up to it. */
  public Filter resolve(Instant newestData) {
    LocalDate newest = LocalDate.ofInstant(newestData, zone);
    LocalDate last = to != null ? to : from != null && from.isAfter(newest) ? from : newest;
    return new Filter(
        from == null ? Period.endingOn(last, days, zone) : new Period(from, last, zone),
        conditions);
  }
}
