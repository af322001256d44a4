package dev.querytab.model.filter;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import dev.querytab.model.format.Urls;
import dev.querytab.model.input.InputException;
import dev.querytab.model.time.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a figure is about. Conditions on one dimension are alternatives; those on different
 * dimensions must all hold.
 */
public record Filter(Period period, List<Condition> conditions) {
  public Filter {
    conditions = conditions.stream().distinct().toList();
  }

  public static Filter all(Period period) {
    return new Filter(period, List.of());
  }

  public Filter during(Period other) {
    return new Filter(other, conditions);
  }

  /** The same days, without any other condition. */
  public Filter onlyDays() {
    return new Filter(
        period,
        conditions.stream()
            .filter(condition -> condition.dimension().kind() == Dimension.Kind.DAY)
            .toList());
  }

  /** Narrows to one value, in place of any others of that dimension. */
  public Filter and(Condition condition) {
    Stream<Condition> others =
        conditions.stream().filter(other -> !other.dimension().equals(condition.dimension()));
    return new Filter(period, Stream.concat(others, Stream.of(condition)).toList());
  }

  /** Whether the conditions on this dimension, if there are any, let the value through. */
  public boolean allows(Dimension.Kind kind, @Nullable String value) {
    List<Condition> own =
        conditions.stream().filter(condition -> condition.dimension().kind() == kind).toList();
    return own.isEmpty()
        || own.stream().anyMatch(condition -> Objects.equals(condition.value(), value));
  }

  /** Whether every job that meets these other conditions also meets ours. */
  public boolean encloses(Collection<Condition> others) {
    return conditions.stream()
        .map(Condition::dimension)
        .distinct()
        .map(
            dimension ->
                others.stream().filter(other -> other.dimension().equals(dimension)).toList())
        .allMatch(values -> !values.isEmpty() && conditions.containsAll(values));
  }

  /** The period, cut down to the days that conditions name. */
  public RangeSet<Instant> windows() {
    List<Range<Instant>> days = namedDays().map(day -> period.day(day).range()).toList();
    return days.isEmpty()
        ? ImmutableRangeSet.of(period.range())
        : ImmutableRangeSet.unionOf(days).subRangeSet(period.range());
  }

  /** For a comparison with an earlier period: conditions on the day become the period itself. */
  public Filter withDaysAsPeriod() {
    List<LocalDate> days = namedDays().sorted().toList();
    if (days.isEmpty()) {
      return this;
    }
    if (!hasConsecutiveDays()) {
      throw new InputException(
          "Days that do not follow one another cannot be set against an earlier period; give a first and a last day instead");
    }
    return new Filter(
        new Period(days.get(0), days.get(days.size() - 1), period.zone()),
        conditions.stream()
            .filter(condition -> condition.dimension().kind() != Dimension.Kind.DAY)
            .toList());
  }

  /** False if conditions name days with others between them. */
  public boolean hasConsecutiveDays() {
    List<LocalDate> days = namedDays().sorted().toList();
    return days.isEmpty()
        || ChronoUnit.DAYS.between(days.get(0), days.get(days.size() - 1)) < days.size();
  }

  private Stream<LocalDate> namedDays() {
    return conditions.stream()
        .filter(condition -> condition.dimension().kind() == Dimension.Kind.DAY)
        .map(condition -> LocalDate.parse(condition.writtenValue()));
  }

  /** In the form that the dashboard's URLs use. */
  public String queryString() {
    StringBuilder query = new StringBuilder("?from=" + period.from() + "&to=" + period.to());
    for (Condition condition : conditions) {
      query.append('&').append(Urls.escape(condition.dimension().toString()));
      query.append('=').append(Urls.escape(condition.writtenValue()));
    }
    return query.toString();
  }
}
