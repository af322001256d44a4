package dev.querytab.analysis.workloads;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the edits among the lives of a workload's queries. One query that takes another's place is
 * an edit at once; a query that is only added, or only dropped, is one after three days.
 */
final class EditFinder {
  private static final int LASTING_DAYS = 3;

  /** A schedule drifts, so a run is missed a little before its whole interval has passed. */
  private static final double OVERDUE = 0.9;

  /** From this many edits, one on most days means that a program writes the SQL. */
  private static final int MANY_EDITS = 4;

  private static final Duration SAME_DEPLOYMENT = Duration.ofHours(12);

  private record Change(Set<QueryLife> removed, Set<QueryLife> added) {}

  private final List<QueryCalendar.Day> days;
  private final List<QueryLife> lives;
  private final NavigableMap<Instant, Change> changes = new TreeMap<>();
  private final Set<QueryLife> removed = new HashSet<>();
  private final Set<QueryLife> added = new HashSet<>();

  EditFinder(QueryCalendar calendar) {
    days = calendar.days();
    lives = calendar.lives();
    ListMultimap<String, QueryLife> byQuery = Multimaps.index(lives, QueryLife::fingerprint);
    for (QueryLife life : lives) {
      List<QueryLife> own = byQuery.get(life.fingerprint());
      int index = own.indexOf(life);
      noteBeginning(life, index == 0 ? null : own.get(index - 1));
    }
    for (QueryLife life : lives) {
      List<QueryLife> own = byQuery.get(life.fingerprint());
      int index = own.indexOf(life) + 1;
      noteEnd(life, index == own.size() ? days.size() : own.get(index).firstDay());
    }
    if (changes.size() >= MANY_EDITS && 2 * changes.size() > days.size()) {
      changes.clear();
    }
  }

  /** Oldest first. */
  List<Edit> edits() {
    List<Edit> edits = new ArrayList<>();
    changes.forEach(
        (at, change) ->
            edits.add(
                new Edit(
                    at,
                    fingerprints(change.removed().stream()),
                    fingerprints(change.added().stream()))));
    return edits;
  }

  /** The queries of a version, without those that ran on a single day beside them. */
  List<String> queriesDuring(Range<Instant> time) {
    return fingerprints(
        lives.stream()
            .filter(life -> life.first().isBefore(time.upperEndpoint()))
            .filter(life -> !life.last().isBefore(time.lowerEndpoint()))
            .filter(
                life ->
                    life.days() > 1
                        || days.size() == 1
                        || added.contains(life)
                        || removed.contains(life)));
  }

  private static List<String> fingerprints(Stream<QueryLife> lives) {
    return lives.map(QueryLife::fingerprint).distinct().toList();
  }

  private void noteBeginning(QueryLife life, @Nullable QueryLife formerLife) {
    QueryLife replaced =
        lives.stream()
            .filter(old -> replaces(life, old, formerLife != null))
            .max(Comparator.comparing(QueryLife::isSteady).thenComparing(QueryLife::lastDay))
            .orElse(null);
    int absentSince = formerLife == null ? 0 : formerLife.lastDay() + 1;
    if (replaced == null && !isLasting(life, absentSince, life.firstDay())) {
      return;
    }
    // An edit reaches each query at its own next run, which for a weekly branch is days later.
    Instant since = life.first().minus(SAME_DEPLOYMENT);
    if (replaced != null) {
      since = replaced.last();
    }
    Instant known = changes.higherKey(since);
    Change change = changeAt(known == null ? life.first() : known);
    change.added().add(life);
    added.add(life);
    if (replaced != null) {
      change.removed().add(replaced);
      removed.add(replaced);
    }
  }

  private boolean replaces(QueryLife life, QueryLife old, boolean ranBefore) {
    if (!old.last().isBefore(life.first())
        || life.firstDay() - old.lastDay() > old.longestGap() + 2
        || !old.statementType().equals(life.statementType())
        || old.fingerprint().equals(life.fingerprint())
        || removed.contains(old)) {
      return false;
    }
    int lastDay = days.size() - 1;
    boolean wasSettled = old.days() > 1 || old.firstDay() == 0 || added.contains(old);
    boolean isOverdue =
        ranBefore
            ? lastDay - old.lastDay() > old.longestGap() || old.longestGap() == 0
            : Duration.between(old.last(), days.get(lastDay).last()).toSeconds()
                >= OVERDUE * old.interval().toSeconds();
    boolean stayed =
        life.days() > 1
            || (life.lastDay() == lastDay)
            || (old.days() >= LASTING_DAYS && old.isSteady() && !comesBack(old));
    return wasSettled && isOverdue && stayed;
  }

  private boolean comesBack(QueryLife old) {
    return lives.stream()
        .anyMatch(
            life ->
                life.fingerprint().equals(old.fingerprint()) && life.firstDay() > old.lastDay());
  }

  private void noteEnd(QueryLife life, int absentUntil) {
    if (removed.contains(life) || !isLasting(life, life.lastDay() + 1, absentUntil)) {
      return;
    }
    QueryCalendar.Day later = days.get(Math.min(days.size() - 1, life.lastDay() + 2));
    Instant known = changes.higherKey(life.last());
    changeAt(known == null || known.isAfter(later.last()) ? firstRunWithout(life) : known)
        .removed()
        .add(life);
    removed.add(life);
  }

  /** Within a day only the first and last runs are known, so a time between them is estimated. */
  private Instant firstRunWithout(QueryLife life) {
    Instant missed = life.last().plus(life.interval().dividedBy(2));
    return life.runs() > life.days() && days.get(life.lastDay()).last().isAfter(missed)
        ? missed
        : days.get(life.lastDay() + 1).first();
  }

  /** Whether a query ran for days, and was absent from these others for longer than it ever is. */
  private boolean isLasting(QueryLife life, int absentFrom, int absentUntil) {
    return life.longestStint() >= LASTING_DAYS
        && life.isSteady()
        && days.subList(absentFrom, absentUntil).stream()
                .filter(QueryCalendar.Day::complete)
                .count()
            >= LASTING_DAYS + life.longestGap();
  }

  private Change changeAt(Instant at) {
    return changes.computeIfAbsent(
        at, key -> new Change(new LinkedHashSet<>(), new LinkedHashSet<>()));
  }
}
