package dev.querytab.savings;

import static java.util.Collections.disjoint;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.querytab.ledger.Dimension;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** How pieces of work are related: by account, tables, origin and text. */
final class Kinship {
  /** The resemblance from which one query passes for an edit of another. */
  static final double ALIKE = 0.75;

  private static final long MINUTES_A_DAY = Duration.ofDays(1).toMinutes();

  private final ListMultimap<String, Course> readers = ArrayListMultimap.create();
  private final ListMultimap<String, Course> writers = ArrayListMultimap.create();
  private final ListMultimap<String, Course> byOrigin = ArrayListMultimap.create();
  private final ListMultimap<String, Course> recurringByAccount = ArrayListMultimap.create();
  private final Map<Course, Course.Traits> compared = new HashMap<>();
  private final Likeness likeness;

  Kinship(Collection<Course> courses, Likeness likeness) {
    this.likeness = likeness;
    for (Course course : courses) {
      Course.Traits traits = course.traits();
      traits.reads().forEach(table -> readers.put(table, course));
      traits.writes().forEach(table -> writers.put(table, course));
      traits.origins().forEach(origin -> byOrigin.put(origin, course));
      if (course.recurs()) {
        accountsOrNone(traits).forEach(account -> recurringByAccount.put(account, course));
      }
    }
  }

  /** The wanted work that does the same job, or that the same account runs on the same data. */
  List<Course> relatives(Course course, Predicate<Course> wanted) {
    Course.Traits own = traits(course);
    Set<String> data = new HashSet<>(own.reads());
    find(readers, own.reads())
        .filter(wanted)
        .forEach(reader -> data.addAll(traits(reader).writes()));
    List<Course> near =
        Stream.of(
                find(readers, data),
                find(writers, own.writes()),
                find(byOrigin, own.origins()),
                colleagues(course))
            .flatMap(Function.identity())
            .filter(wanted)
            .distinct()
            .filter(other -> isSameJob(course, other) || isSameAccount(course, other))
            .filter(other -> !other.isUnidentified())
            .toList();
    likeness.load(Stream.concat(Stream.of(course), near.stream()).toList());
    return near.stream()
        .filter(
            other ->
                isSameJob(course, other)
                    || resemblance(course, other) >= ALIKE
                    || (!isOtherJob(course, other)
                        && (!disjoint(data, traits(other).reads())
                            || course.sample().lacks(Dimension.Kind.TABLE)
                            || other.sample().lacks(Dimension.Kind.TABLE))))
        .toList();
  }

  /** The same account's recurring work on tables that no earlier work had read. */
  List<Course> firstOnTheirTables(Course course, Predicate<Course> wanted) {
    return colleagues(course)
        .filter(wanted)
        .filter(other -> !isOtherJob(course, other) && !traits(other).reads().isEmpty())
        .filter(
            other ->
                find(readers, traits(other).reads())
                    .allMatch(reader -> !reader.firstDay().isBefore(other.firstDay())))
        .toList();
  }

  /** The work of any account or tool that reads every table that this does. */
  Stream<Course> onSameTables(Course course, Predicate<Course> wanted) {
    Set<String> tables = traits(course).reads();
    return find(readers, tables)
        .filter(wanted)
        .distinct()
        .filter(other -> traits(other).reads().containsAll(tables));
  }

  /** The same account's recurring work that stopped as this began. */
  Stream<Course> stoppedFor(Course course) {
    List<Course> stopped =
        colleagues(course)
            .filter(
                other ->
                    other.first().isBefore(course.first())
                        && !other.lastDay().isAfter(course.firstDay().plusDays(1))
                        && !other
                            .lastDay()
                            .plusDays(other.usualWait() + 1)
                            .isBefore(course.firstDay()))
            .toList();
    likeness.load(Stream.concat(Stream.of(course), stopped.stream()).toList());
    return stopped.stream();
  }

  /** What writes the tables that a successor reads, and the earlier work did not. */
  Stream<Course> suppliers(Course successor, Course earlier) {
    return traits(successor).reads().stream()
        .filter(table -> !traits(earlier).reads().contains(table))
        .flatMap(table -> writers.get(table).stream());
  }

  Stream<Course> refreshesOn(Course course) {
    return find(readers, traits(course).reads()).filter(other -> other.sample().isViewRefresh());
  }

  /**
   * To write the same table is surer than any likeness of text. One origin can have many queries.
   */
  double resemblance(Course earlier, Course later) {
    return likeness.of(earlier, later)
        + (disjoint(traits(earlier).writes(), traits(later).writes()) ? 0 : 1)
        + (disjoint(traits(earlier).origins(), traits(later).origins()) ? 0 : 0.1);
  }

  /** Orders earlier work by how likely this is to be its edit. The time of day settles a tie. */
  Comparator<Course> nearness(Course later) {
    return Comparator.comparingDouble((Course earlier) -> resemblance(earlier, later))
        .thenComparingLong(
            earlier -> {
              long minutes =
                  Math.floorMod(
                      Duration.between(earlier.last(), later.first()).toMinutes(), MINUTES_A_DAY);
              return -Math.min(minutes, MINUTES_A_DAY - minutes);
            });
  }

  private Stream<Course> colleagues(Course course) {
    return find(recurringByAccount, accountsOrNone(traits(course))).distinct();
  }

  private boolean isSameAccount(Course one, Course other) {
    return !differ(traits(one).accounts(), traits(other).accounts());
  }

  private boolean isSameJob(Course one, Course other) {
    return !isOtherJob(one, other)
        && !(disjoint(traits(one).writes(), traits(other).writes())
            && disjoint(traits(one).origins(), traits(other).origins()));
  }

  private boolean isOtherJob(Course one, Course other) {
    return differ(traits(one).origins(), traits(other).origins())
        || differ(traits(one).writes(), traits(other).writes());
  }

  /** What one side does not say is no difference. */
  private static boolean differ(Set<String> first, Set<String> second) {
    return !first.isEmpty() && !second.isEmpty() && disjoint(first, second);
  }

  private static Set<String> accountsOrNone(Course.Traits traits) {
    return traits.accounts().isEmpty() ? Set.of("") : traits.accounts();
  }

  private Course.Traits traits(Course course) {
    return compared.computeIfAbsent(course, Course::traits);
  }

  private static Stream<Course> find(ListMultimap<String, Course> index, Set<String> values) {
    return values.stream().sorted().flatMap(value -> index.get(value).stream());
  }
}
