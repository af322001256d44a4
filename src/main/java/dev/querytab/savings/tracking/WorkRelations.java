package dev.querytab.savings.tracking;

import static java.util.Collections.disjoint;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Dimension;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the pieces of work that are related to another, by account, tables, origin or text. */
final class WorkRelations {
  /** From this {@link #resemblance} up, one query is taken for an edit of the other. */
  static final double MIN_RESEMBLANCE = 0.75;

  private static final long MINUTES_A_DAY = Duration.ofDays(1).toMinutes();

  private final ListMultimap<String, WorkHistory> readers = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> writers = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> byOrigin = ArrayListMultimap.create();
  private final ListMultimap<String, WorkHistory> recurringByAccount = ArrayListMultimap.create();
  private final TextSimilarity similarity;

  WorkRelations(ReadSession session, Collection<WorkHistory> histories) {
    this.similarity = new TextSimilarity(session);
    for (WorkHistory history : histories) {
      WorkHistory.Traits traits = history.traits();
      traits.reads().forEach(table -> readers.put(table, history));
      traits.writes().forEach(table -> writers.put(table, history));
      traits.origins().forEach(origin -> byOrigin.put(origin, history));
      if (history.recurs()) {
        accountsOrNone(traits).forEach(account -> recurringByAccount.put(account, history));
      }
    }
  }

  /**
   * The wanted work that has the same purpose, or that the same account runs with a similar text or
   * on the same data.
   */
  List<WorkHistory> related(WorkHistory history, Predicate<WorkHistory> wanted) {
    WorkHistory.Traits own = history.traits();
    Set<String> tables = new HashSet<>(own.reads());
    find(readers, own.reads())
        .filter(wanted)
        .forEach(reader -> tables.addAll(reader.traits().writes()));
    List<WorkHistory> candidates =
        Stream.of(
                find(readers, tables),
                find(writers, own.writes()),
                find(byOrigin, own.origins()),
                ofSameAccount(history))
            .flatMap(Function.identity())
            .filter(wanted)
            .distinct()
            .filter(other -> hasSamePurpose(history, other) || isSameAccount(history, other))
            .filter(other -> !other.isUnidentified())
            .toList();
    similarity.load(Stream.concat(Stream.of(history), candidates.stream()).toList());
    return candidates.stream()
        .filter(
            other ->
                hasSamePurpose(history, other)
                    || resemblance(history, other) >= MIN_RESEMBLANCE
                    || (!hasOtherPurpose(history, other)
                        && (!disjoint(tables, other.traits().reads())
                            || history.sample().lacks(Dimension.Kind.TABLE)
                            || other.sample().lacks(Dimension.Kind.TABLE))))
        .toList();
  }

  /** The same account's recurring work on tables that no earlier work had read. */
  List<WorkHistory> onNewTables(WorkHistory history, Predicate<WorkHistory> wanted) {
    return ofSameAccount(history)
        .filter(wanted)
        .filter(other -> !hasOtherPurpose(history, other) && !other.traits().reads().isEmpty())
        .filter(
            other ->
                find(readers, other.traits().reads())
                    .allMatch(reader -> !reader.firstDay().isBefore(other.firstDay())))
        .toList();
  }

  /** The wanted work, of any account or tool, that reads every table that this work reads. */
  List<WorkHistory> onSameTables(WorkHistory history, Predicate<WorkHistory> wanted) {
    Set<String> tables = history.traits().reads();
    return find(readers, tables)
        .filter(wanted)
        .distinct()
        .filter(other -> other.traits().reads().containsAll(tables))
        .toList();
  }

  /** The same account's recurring work that stopped when the given work began. */
  Stream<WorkHistory> stoppedAtStartOf(WorkHistory history) {
    List<WorkHistory> stopped =
        ofSameAccount(history)
            .filter(
                other ->
                    other.first().isBefore(history.first())
                        && !other.lastDay().isAfter(history.firstDay().plusDays(1))
                        && !other
                            .lastDay()
                            .plusDays(other.usualGapDays() + 1)
                            .isBefore(history.firstDay()))
            .toList();
    similarity.load(Stream.concat(Stream.of(history), stopped.stream()).toList());
    return stopped.stream();
  }

  /** The work that writes the tables which a successor reads and the earlier work did not. */
  Stream<WorkHistory> newWriters(WorkHistory successor, WorkHistory earlier) {
    return successor.traits().reads().stream()
        .filter(table -> !earlier.traits().reads().contains(table))
        .flatMap(table -> writers.get(table).stream());
  }

  Stream<WorkHistory> refreshesOn(WorkHistory history) {
    return find(readers, history.traits().reads()).filter(other -> other.sample().isViewRefresh());
  }

  /**
   * Text similarity, plus 1 for writing the same table, which is the surest sign of an edit, and
   * 0.1 for the same origin, which can have many queries.
   */
  double resemblance(WorkHistory earlier, WorkHistory later) {
    return similarity.score(earlier, later)
        + (disjoint(earlier.traits().writes(), later.traits().writes()) ? 0 : 1)
        + (disjoint(earlier.traits().origins(), later.traits().origins()) ? 0 : 0.1);
  }

  /**
   * Orders earlier work by how likely the later work is to be an edit of it, most likely last. The
   * nearer time of day settles a tie.
   */
  Comparator<WorkHistory> byLikelihoodOfEdit(WorkHistory later) {
    return Comparator.comparingDouble((WorkHistory earlier) -> resemblance(earlier, later))
        .thenComparingLong(
            earlier -> {
              long minutes =
                  Math.floorMod(
                      Duration.between(earlier.last(), later.first()).toMinutes(), MINUTES_A_DAY);
              return -Math.min(minutes, MINUTES_A_DAY - minutes);
            });
  }

  private Stream<WorkHistory> ofSameAccount(WorkHistory history) {
    return find(recurringByAccount, accountsOrNone(history.traits())).distinct();
  }

  private boolean isSameAccount(WorkHistory one, WorkHistory other) {
    return !differ(one.traits().accounts(), other.traits().accounts());
  }

  /** Whether they share an origin or a destination table, and differ in neither. */
  private boolean hasSamePurpose(WorkHistory one, WorkHistory other) {
    return !hasOtherPurpose(one, other)
        && !(disjoint(one.traits().writes(), other.traits().writes())
            && disjoint(one.traits().origins(), other.traits().origins()));
  }

  private boolean hasOtherPurpose(WorkHistory one, WorkHistory other) {
    return differ(one.traits().origins(), other.traits().origins())
        || differ(one.traits().writes(), other.traits().writes());
  }

  /** An empty set means unknown, which differs from nothing. */
  private static boolean differ(Set<String> first, Set<String> second) {
    return !first.isEmpty() && !second.isEmpty() && disjoint(first, second);
  }

  private static Set<String> accountsOrNone(WorkHistory.Traits traits) {
    return traits.accounts().isEmpty() ? Set.of("") : traits.accounts();
  }

  private static Stream<WorkHistory> find(
      ListMultimap<String, WorkHistory> index, Set<String> values) {
    return values.stream().sorted().flatMap(value -> index.get(value).stream());
  }
}
