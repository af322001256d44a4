package dev.querytab.savings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.spend.Buckets;
import dev.querytab.spend.Spend;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
import dev.querytab.usage.Tally;
import dev.querytab.usage.Totals;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The daily cost of some work, with whatever took its place. */
final class ComputeMeter implements Gauge {
  /**
   * What the data has of some projects on one day.
   *
   * @param whole every job, and the bill of any reservation
   * @param onlyOwnJobs collected without the right to see other accounts' jobs
   * @param withoutText most of its queries came without their text
   */
  private record Sight(boolean whole, boolean onlyOwnJobs, boolean withoutText) {}

  private final Reading reading;
  private final Period period;
  private final Selection usage;
  private final Cube cube;
  private final Buckets days;
  private final Map<String, Course> courses = new LinkedHashMap<>();
  private final Map<Set<Condition>, List<Sight>> sights = new HashMap<>();
  private final Supplier<Succession> succession;

  ComputeMeter(Reading reading, Period period) {
    this.reading = reading;
    this.period = period;
    this.usage = reading.select(Filter.all(period));
    this.cube = usage.cube();
    this.days = Buckets.days(period);
    @Nullable Course[] courseOf = new Course[cube.profileCount()];
    usage.forEachCell(
        quarter -> {
          LocalDate day = period.dayOf(quarter);
          return (profile, jobs, bytes, slotMs, charge) -> {
            Course course = courseOf[profile];
            if (course == null) {
              course =
                  courses.computeIfAbsent(
                      Work.keyOf(cube.profile(profile)), key -> new Course(key, cube, quarter));
              course.include(profile);
              courseOf[profile] = course;
            }
            course.add(quarter, day, cube.billing(profile).roughCost(bytes, slotMs, charge));
          };
        });
    this.succession =
        Suppliers.memoize(
            () -> new Succession(new Kinship(courses.values(), new Likeness(reading))));
  }

  @Override
  public @Nullable LocalDate change(Set<String> keys, LocalDate earliest, LocalDate latest) {
    return costs(keys, Set.of(), LocalDate.MAX).fall(earliest, latest);
  }

  /** Work that moves into or out of a reservation costs something else for that reason alone. */
  @Override
  public Outcome measure(Share share) {
    DailyCosts costs = costs(share.keys(), share.successors(), share.window().start());
    LocalDate moved = firstDayPaidDifferently(share);
    Outcome outcome =
        new WeekByWeek(costs, moved == null ? share.window() : share.window().endingBy(moved))
            .againstTheUsual();
    return moved != null && outcome.measured() == null
        ? Outcome.unknown(
            "What it saves is unknown: the work moved between on demand and a reservation at about the same time.")
        : outcome;
  }

  Succession.Heirs heirs(List<Share> shares) {
    List<Succession.Post> posts = new ArrayList<>();
    for (Share share : shares) {
      NavigableSet<LocalDate> known =
          costs(share.keys(), Set.of(), LocalDate.MAX).byDay().navigableKeySet();
      courses(share.keys()).forEach(course -> posts.add(post(share, course, known)));
    }
    return succession.get().of(posts);
  }

  /** Work that outlives its fix, as under a slower schedule, may be replaced later. */
  private Succession.Post post(Share share, Course course, NavigableSet<LocalDate> known) {
    LocalDate start = share.window().start();
    boolean gaveWay = course.givesWayOn(start, period.to());
    boolean stoppedLater =
        !gaveWay && known.higher(course.lastDay().plusDays(course.usualWait())) != null;
    LocalDate left = stoppedLater ? course.lastDay().plusDays(1) : start;
    LocalDate handover = requireNonNullElse(known.ceiling(left), left);
    return new Succession.Post(
        share.fix(),
        course,
        handover,
        gaveWay || stoppedLater,
        handover.plusDays(course.usualWait()));
  }

  Stream<Course> courses(Set<String> keys) {
    return keys.stream().sorted().map(courses::get).filter(Objects::nonNull);
  }

  private @Nullable LocalDate firstDayPaidDifferently(Share share) {
    Set<String> all = Sets.union(share.keys(), share.successors());
    List<Tally> reserved = tally(all, profile -> profile.billing().reserved());
    List<Tally> onDemand = tally(all, profile -> profile.billing().rate().perByte() > 0);
    long lean = 0;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      long ofDay = reserved.get(index).jobs() - onDemand.get(index).jobs();
      if (share.window().isBefore(day)) {
        lean += ofDay;
      } else if (share.window().isAfter(day) && Long.signum(ofDay) * Long.signum(lean) < 0) {
        return day;
      }
    }
    return null;
  }

  /** A day on which the work may have run unseen or unpriced would pass for a saving. */
  private DailyCosts costs(Set<String> keys, Set<String> successors, LocalDate succeededOn) {
    List<Tally> own = tally(keys, Work.ALL);
    List<Tally> all = successors.isEmpty() ? own : tally(Sets.union(keys, successors), Work.ALL);
    List<Profile> profiles = profiles(keys).map(cube::profile).toList();
    NavigableMap<LocalDate, BigDecimal> byDay = new TreeMap<>();
    if (profiles.isEmpty()) {
      return new DailyCosts(byDay);
    }
    List<Sight> seen = sights.computeIfAbsent(places(profiles), this::sightOf);
    boolean knownByText =
        profiles.stream().noneMatch(profile -> profile.lacks(Dimension.Kind.FINGERPRINT));
    boolean isOurOwn = false;
    for (int index = 0; index < days.size(); index++) {
      LocalDate day = period.from().plusDays(index);
      Sight sight = seen.get(index);
      Totals totals = (day.isBefore(succeededOn) ? own : all).get(index).totals(reading.pricing());
      isOurOwn |= sight.onlyOwnJobs() && totals.jobs() > 0;
      boolean hidden =
          totals.jobs() == 0
              && ((sight.onlyOwnJobs() && !isOurOwn) || (sight.withoutText() && knownByText));
      if (sight.whole() && !hidden && totals.unpricedJobs() == 0) {
        byDay.put(day, totals.pricedCost());
      }
    }
    return new DailyCosts(byDay);
  }

  private Stream<Integer> profiles(Set<String> keys) {
    return courses(keys).flatMap(course -> course.profiles().stream());
  }

  private List<Tally> tally(Set<String> keys, Predicate<Profile> which) {
    List<Tally> tallies = Stream.generate(Tally::new).limit(days.size()).toList();
    usage.forEachBucketOf(
        Ints.toArray(profiles(keys).filter(profile -> which.test(cube.profile(profile))).toList()),
        days::indexOf,
        (day, profile, jobs, bytes, slotMs, charge) ->
            tallies.get(day).add(cube.billing(profile), jobs, bytes, slotMs, charge));
    return tallies;
  }

  private static Set<Condition> places(List<Profile> profiles) {
    return profiles.stream()
        .flatMap(
            profile ->
                Stream.of(
                    new Condition(Dimension.Kind.PROJECT.dimension(), profile.project()),
                    new Condition(
                        Dimension.Kind.LOCATION.dimension(), profile.billing().facts().location())))
        .collect(Collectors.toSet());
  }

  private List<Sight> sightOf(Set<Condition> places) {
    Spend spend = new Spend(reading, new Filter(period, List.copyOf(places)));
    Cube filtered = spend.selection().cube();
    double[] withText = new double[days.size()];
    spend
        .selection()
        .forEachCoarseBucket(
            days::indexOf,
            (day, profile, jobs, bytes, slotMs, charge) ->
                withText[day] +=
                    (filtered.profile(profile).lacks(Dimension.Kind.FINGERPRINT) ? -1 : 1)
                        * filtered.billing(profile).roughCost(bytes, slotMs, charge));
    return spend.days().stream()
        .map(
            day ->
                new Sight(
                    !spend.coverage().sparse() && day.extent() == Coverage.Extent.COMPLETE,
                    spend.coverage().onlyOwnJobs(period.day(day.day())),
                    withText[days.indexOf(period.day(day.day()).start())] < 0))
        .toList();
  }
}
