package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.querytab.model.filter.Dimension;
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
final class WorkRelations {
  /** The resemblance from which one query passes for an edit of another. */
  static final double ALIKE = 0.75;

  private static final long MINUTES_A_DAY = Duration.ofDays(1).toMinutes();

  private final ListMultimap<String, WorkHistory> readers = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> writers = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> byOrigin = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> recurringByAccount = ArrayListMultimap.create();
  private final Map<WorkHistory, WorkHistory.Traits> compared = new HashMap<>();
  private final TextSimilarity likeness;

  WorkRelations(Collection<WorkHistory> courses, TextSimilarity likeness) {
    this.likeness = likeness;
    for (WorkHistory course : courses) {
      WorkHistory.Traits traits = course.traits();
      traits.reads().forEach(table -> readers.put(table, course));
      traits.writes().forEach(table -> writers.put(table, course));
      traits.origins().forEach(origin -> byOrigin.put(origin, course));
      if (course.recurs()) {
        accountsOrNone(traits).forEach(account -> recurringByAccount.put(account, course));
      }
    }
  }

  /** The wanted work that does the same job, or that the same account runs on the same data. */
  List<WorkHistory> relatives(WorkHistory course, Predicate<WorkHistory> wanted) {
    WorkHistory.Traits own = traits(course);
    Set<String> data = new HashSet<>(own.reads());
    find(readers, own.reads())
        .filter(wanted)
        .forEach(reader -> data.addAll(traits(reader).writes()));
    List<WorkHistory> near =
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
  List<WorkHistory> firstOnTheirTables(WorkHistory course, Predicate<WorkHistory> wanted) {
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
  Stream<WorkHistory> onSameTables(WorkHistory course, Predicate<WorkHistory> wanted) {
    Set<String> tables = traits(course).reads();
    return find(readers, tables)
        .filter(wanted)
        .distinct()
        .filter(other -> traits(other).reads().containsAll(tables));
  }

  /** The same account's recurring work that stopped as this began. */
  Stream<WorkHistory> stoppedFor(WorkHistory course) {
    List<WorkHistory> stopped =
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
  Stream<WorkHistory> suppliers(WorkHistory successor, WorkHistory earlier) {
    return traits(successor).reads().stream()
        .filter(table -> !traits(earlier).reads().contains(table))
        .flatMap(table -> writers.get(table).stream());
  }

  Stream<WorkHistory> refreshesOn(WorkHistory course) {
    return find(readers, traits(course).reads()).filter(other -> other.sample().isViewRefresh());
  }

  /**
   * To write the same table is surer than any likeness of text. One origin can have many queries.
   */
  double resemblance(WorkHistory earlier, WorkHistory later) {
    return likeness.of(earlier, later)
        + (disjoint(traits(earlier).writes(), traits(later).writes()) ? 0 : 1)
        + (disjoint(traits(earlier).origins(), traits(later).origins()) ? 0 : 0.1);
  }

  /** Orders earlier work by how likely this is to be its edit. The time of day settles a tie. */
  Comparator<WorkHistory> nearness(WorkHistory later) {
    return Comparator.comparingDouble((WorkHistory earlier) -> resemblance(earlier, later))
        .thenComparingLong(
            earlier -> {
              long minutes =
                  Math.floorMod(
                      Duration.between(earlier.last(), later.first()).toMinutes(), MINUTES_A_DAY);
              return -Math.min(minutes, MINUTES_A_DAY - minutes);
            });
  }

  private Stream<WorkHistory> colleagues(WorkHistory course) {
    return find(recurringByAccount, accountsOrNone(traits(course))).distinct();
  }

  private boolean isSameAccount(WorkHistory one, WorkHistory other) {
    return !differ(traits(one).accounts(), traits(other).accounts());
  }

  private boolean isSameJob(WorkHistory one, WorkHistory other) {
    return !isOtherJob(one, other)
        && !(disjoint(traits(one).writes(), traits(other).writes())
            && disjoint(traits(one).origins(), traits(other).origins()));
  }

  private boolean isOtherJob(WorkHistory one, WorkHistory other) {
    return differ(traits(one).origins(), traits(other).origins())
        || differ(traits(one).writes(), traits(other).writes());
  }

  /** What one side does not say is no difference. */
  private static boolean differ(Set<String> first, Set<String> second) {
    return !first.isEmpty() && !second.isEmpty() && disjoint(first, second);
  }

  private static Set<String> accountsOrNone(WorkHistory.Traits traits) {
    return traits.accounts().isEmpty() ? Set.of("") : traits.accounts();
  }

  private WorkHistory.Traits traits(WorkHistory course) {
    return compared.computeIfAbsent(course, WorkHistory::traits);
  }

  private static Stream<WorkHistory> find(
      ListMultimap<String, WorkHistory> index, Set<String> values) {
    return values.stream().sorted().flatMap(value -> index.get(value).stream());
  }
}
