package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Which later work took the place of fixed work. A fix usually changes the SQL, and so the
 * fingerprint. Each new query goes to the one earlier query that it is most like, fixed or not.
 */
final class SuccessorQueries {
  /** A query that was split in two has successors that are about equally like it. */
  private static final double AS_ALIKE = 0.9;

  /** Work that only moved costs what it did, to within this share. */
  private static final double SAME_COST = 0.1;

  /** A replacement may be tried beside the original for this long. */
  private static final int TRIAL_DAYS = 14;

  /**
   * One piece of fixed work.
   *
   * @param handover the first day since the fix that has data
   * @param vacated whether the work has all but stopped since
   * @param due the last day on which a replacement on the same schedule would begin
   */
  record Post(Fix fix, WorkHistory course, LocalDate handover, boolean vacated, LocalDate due) {
    /** Work that shows up in the data's first week may be as old as any. */
    private boolean precedes(WorkHistory other) {
      return !other.firstDay().isBefore(left().minusDays(1))
          || (!other.firstDay().isBefore(left().minusDays(TRIAL_DAYS))
              && other.firstDay().isAfter(course.firstDay().plusWeeks(1)));
    }

    private boolean isOnTime(WorkHistory other) {
      return !other.firstDay().isBefore(left().minusDays(1)) && !other.firstDay().isAfter(due);
    }

    /** Weekly work has run only once by the time it is first measured. */
    private boolean isKeptUpBy(WorkHistory other) {
      return other.recurs() || (due.isAfter(handover.plusDays(1)) && isOnTime(other));
    }

    private boolean mayHaveMovedTo(WorkHistory other) {
      double cost = course.roughDailyCost();
      return precedes(other)
          && isKeptUpBy(other)
          && (isOnTime(other) || Math.abs(other.roughDailyCost() - cost) <= SAME_COST * cost);
    }

    private LocalDate left() {
      return Comparators.min(handover, course.lastDay().plusDays(1));
    }
  }

  /**
   * What follows each fix.
   *
   * @param counted its replacements, and the new work that feeds them
   * @param doubtful work that may be a replacement or may be unrelated
   */
  record Heirs(ListMultimap<Fix, WorkHistory> counted, ListMultimap<Fix, WorkHistory> doubtful) {
    static final Heirs NONE = new Heirs(ImmutableListMultimap.of(), ImmutableListMultimap.of());
  }

  private final WorkRelations kinship;

  SuccessorQueries(WorkRelations kinship) {
    this.kinship = kinship;
  }

  Heirs of(List<Post> posts) {
    Map<WorkHistory, Post> claims = new LinkedHashMap<>();
    Multimap<Post, WorkHistory> possible = LinkedHashMultimap.create();
    for (Post post : posts) {
      Set<String> own = post.fix.promise().meter().keys();
      for (WorkHistory other :
          kinship.relatives(
              post.course, next -> post.precedes(next) && !own.contains(next.key()))) {
        if (takesOver(post, other)) {
          claims.merge(
              other,
              post,
              BinaryOperator.maxBy(
                  Comparator.comparing((Post rival) -> rival.isOnTime(other))
                      .thenComparing(Post::course, kinship.nearness(other))));
        } else if (post.vacated && other.recurs()) {
          possible.put(post, other);
        }
      }
      if (post.vacated) {
        possible.putAll(post, kinship.firstOnTheirTables(post.course, post::isOnTime));
        kinship
            .onSameTables(post.course, post::mayHaveMovedTo)
            .forEach(other -> possible.put(post, other));
      }
    }
    ListMultimap<Post, WorkHistory> takers = ArrayListMultimap.create();
    claims.forEach(
        (course, post) -> {
          if (!replacesAnother(course, post, claims.keySet())) {
            takers.put(post, course);
          }
        });

    Heirs heirs = new Heirs(ArrayListMultimap.create(), ArrayListMultimap.create());
    Set<WorkHistory> spokenFor = new HashSet<>(claims.keySet());
    Map<Post, List<WorkHistory>> seated = new LinkedHashMap<>();
    for (Post post : posts) {
      List<WorkHistory> successors = seat(post, takers.get(post));
      seated.put(post, successors);
      heirs.counted.putAll(post.fix, successors);
      feeders(post, successors)
          .filter(spokenFor::add)
          .forEach(feeder -> heirs.counted.put(post.fix, feeder));
    }
    seated.forEach(
        (post, successors) ->
            possible.get(post).stream()
                .filter(
                    other ->
                        !spokenFor.contains(other)
                            && fillsAVacancy(other, post, successors)
                            && !replacesAnother(other, post, claims.keySet()))
                .forEach(other -> heirs.doubtful.put(post.fix, other)));
    return heirs;
  }

  private boolean takesOver(Post post, WorkHistory other) {
    boolean alike = kinship.resemblance(post.course, other) >= WorkRelations.ALIKE;
    boolean inStep = post.isOnTime(other) && post.isKeptUpBy(other);
    return post.vacated ? alike || inStep : alike && inStep;
  }

  /** Whether it began as some other work stopped, and is nearer to that than to the fixed work. */
  private boolean replacesAnother(WorkHistory course, Post post, Set<WorkHistory> successors) {
    return kinship
        .stoppedFor(course)
        .anyMatch(
            rival ->
                !successors.contains(rival)
                    && kinship.nearness(course).compare(rival, post.course) > 0);
  }

  /** One successor at a time holds a post. What merely runs beside it is other work. */
  private List<WorkHistory> seat(Post post, List<WorkHistory> takers) {
    Map<WorkHistory, Double> resemblance =
        Maps.toMap(takers, taker -> kinship.resemblance(post.course, taker));
    List<WorkHistory> seated = new ArrayList<>();
    List<WorkHistory> holders = new ArrayList<>();
    for (WorkHistory taker :
        takers.stream()
            .sorted(
                Comparator.comparing(WorkHistory::recurs)
                    .thenComparing(resemblance::get)
                    .reversed())
            .toList()) {
      if (holders.stream()
          .filter(taker::runsBeside)
          .allMatch(
              holder ->
                  taker.beganWith(holder)
                      && requireNonNull(resemblance.get(taker))
                          >= AS_ALIKE * requireNonNull(resemblance.get(holder)))) {
        seated.add(taker);
        if (taker.recurs()) {
          holders.add(taker);
        }
      }
    }
    return seated;
  }

  /** New work that writes what the successors read, or keeps up a view for the work itself. */
  private Stream<WorkHistory> feeders(Post post, List<WorkHistory> successors) {
    return Stream.concat(
            successors.stream().flatMap(successor -> kinship.suppliers(successor, post.course)),
            post.vacated ? Stream.of() : kinship.refreshesOn(post.course))
        .filter(
            feeder ->
                post.precedes(feeder)
                    && !feeder.firstDay().isAfter(post.due.plusDays(TRIAL_DAYS))
                    && !post.fix.promise().meter().keys().contains(feeder.key()));
  }

  private static boolean fillsAVacancy(WorkHistory other, Post post, List<WorkHistory> successors) {
    List<WorkHistory> holders = successors.stream().filter(WorkHistory::recurs).toList();
    LocalDate vacantSince =
        holders.stream().map(WorkHistory::lastDay).reduce(post.due, Comparators::max);
    return holders.stream().noneMatch(other::runsBeside)
        && other.firstDay().isBefore(vacantSince.plusDays(TRIAL_DAYS));
  }
}
