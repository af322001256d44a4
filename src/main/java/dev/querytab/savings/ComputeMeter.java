package dev.querytab.savings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Buckets;
import dev.querytab.spend.DaySpend;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Tally;
import dev.querytab.usage.Totals;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The daily cost of some work, with whatever took its place. */
final class ComputeMeter {
  private static final int DAYS_TO_JUDGE = 7;

  /** One piece of work over the whole period. */
  private static final class Course {
    final List<Integer> profiles = new ArrayList<>();
    LocalDate first = LocalDate.MAX;
  }

  private final Reading reading;
  private final Spend spend;
  private final Cube cube;
  private final Buckets days;
  private final Map<String, Course> courses = new HashMap<>();
  private final Map<String, LocalDate> tableFirstRead = new HashMap<>();

  ComputeMeter(Reading reading, Period period) {
    this.reading = reading;
    this.spend = new Spend(reading, Filter.all(period));
    this.cube = spend.selection().cube();
    this.days = Buckets.days(period);
    LocalDate[] first = new LocalDate[cube.profileCount()];
    spend
        .selection()
        .forEachCell(
            quarter -> {
              LocalDate day = period.dayOf(quarter);
              return (profile, jobs, bytes, slotMs, charge) ->
                  first[profile] = first[profile] == null ? day : first[profile];
            });
    for (int profile = 0; profile < first.length; profile++) {
      LocalDate day = first[profile];
      if (day != null) {
        Course course =
            courses.computeIfAbsent(Work.keyOf(cube.profile(profile)), key -> new Course());
        course.profiles.add(profile);
        course.first = Collections.min(List.of(course.first, day));
        tables(cube.profile(profile))
            .forEach(
                table ->
                    tableFirstRead.merge(
                        table, day, (one, other) -> one.isBefore(other) ? one : other));
      }
    }
  }

  /** Idle capacity included. */
  DailyCosts in(Set<String> locations) {
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    new Spend(
            reading,
            new Filter(
                spend.filter().period(),
                locations.stream()
                    .map(location -> new Condition(Dimension.Kind.LOCATION.dimension(), location))
                    .toList()))
        .days().stream()
            // Until a new reservation's bill is collected, its estimate would pass for a saving.
            .filter(
                day ->
                    day.extent() == Coverage.Extent.COMPLETE
                        && day.totals().cost() != null
                        && day.totals().estimatedCost().doubleValue()
                            <= 0.05 * day.totals().pricedCost().doubleValue())
            .forEach(day -> byDay.put(day.day(), day.totals().pricedCost()));
    return new DailyCosts(byDay, DAYS_TO_JUDGE);
  }

  DailyCosts of(Set<String> keys) {
    return costs(profiles(keys), profiles(keys));
  }

  /**
   * A fix usually changes the SQL, and so the fingerprint. Work that has begun since counts as the
   * same if the same account runs it on the same or on new tables, or if it refreshes a view of
   * those tables.
   */
  DailyCosts withSuccessors(Set<String> keys, LocalDate fixedOn) {
    List<Integer> own = profiles(keys);
    List<Profile> old = own.stream().map(cube::profile).toList();
    Set<String> accounts =
        old.stream().map(profile -> String.valueOf(profile.user())).collect(Collectors.toSet());
    Set<String> tables = old.stream().flatMap(ComputeMeter::tables).collect(Collectors.toSet());
    Set<String> origins =
        old.stream().map(Profile::origin).filter(Objects::nonNull).collect(Collectors.toSet());
    // It may have been replaced some days before anyone said so.
    LocalDate lastRun =
        of(keys).byDay().entrySet().stream()
            .filter(day -> day.getValue().signum() > 0)
            .map(Map.Entry::getKey)
            .max(Comparator.naturalOrder())
            .orElse(fixedOn);
    LocalDate from = Collections.min(List.of(fixedOn, lastRun)).minusDays(1);
    Predicate<Profile> takesOver =
        profile -> {
          boolean sameTables = tables(profile).anyMatch(tables::contains);
          boolean sameAccount = profile.user() == null || accounts.contains(profile.user());
          return (sameTables && profile.isViewRefresh())
              || (sameAccount
                  && (sameTables
                      || origins.contains(profile.origin())
                      || profile.lacks(Dimension.Kind.TABLE)
                      || tables(profile)
                          .anyMatch(
                              table -> !tableFirstRead.getOrDefault(table, from).isBefore(from))));
        };
    List<Integer> all = new ArrayList<>(own);
    courses.forEach(
        (key, course) -> {
          if (!keys.contains(key)
              && !course.first.isBefore(from)
              && course.profiles.stream().map(cube::profile).anyMatch(takesOver)) {
            all.addAll(course.profiles);
          }
        });
    return costs(all, own);
  }

  private List<Integer> profiles(Set<String> keys) {
    return keys.stream()
        .map(courses::get)
        .filter(Objects::nonNull)
        .flatMap(course -> course.profiles.stream())
        .toList();
  }

  private static Stream<String> tables(Profile profile) {
    return Stream.concat(
        requireNonNullElse(profile.tablesRead(), List.<String>of()).stream(),
        Stream.ofNullable(profile.destination()));
  }

  /**
   * A day that is not collected, or has unpriced runs, would pass for a saving, so it is left out.
   */
  private DailyCosts costs(List<Integer> profiles, List<Integer> own) {
    List<Tally> tallies = Stream.generate(Tally::new).limit(days.size()).toList();
    spend
        .selection()
        .forEachBucketOf(
            Ints.toArray(profiles),
            days::indexOf,
            (day, profile, jobs, bytes, slotMs, charge) ->
                tallies.get(day).add(cube.billing(profile), jobs, bytes, slotMs, charge));
    List<Condition> places =
        own.stream()
            .map(cube::profile)
            .flatMap(
                profile ->
                    Stream.of(
                        new Condition(Dimension.Kind.PROJECT.dimension(), profile.project()),
                        new Condition(
                            Dimension.Kind.LOCATION.dimension(),
                            profile.billing().facts().location())))
            .toList();
    Coverage coverage =
        new Coverage(reading.inventory().spans(), new Filter(spend.filter().period(), places));
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    for (int index = 0; index < days.size(); index++) {
      DaySpend day = spend.days().get(index);
      Totals totals = tallies.get(index).totals(reading.pricing());
      if (!coverage.sparse()
          && coverage.extent(days.range(index), day.anyJobs()) == Coverage.Extent.COMPLETE
          && totals.unpricedJobs() == 0) {
        byDay.put(day.day(), totals.pricedCost());
      }
    }
    return new DailyCosts(byDay, DAYS_TO_JUDGE);
  }
}
