package dev.querytab.savings.tracking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.querytab.analysis.recurring.WorkIds;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Sql;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the {@link WorkHistory} of the work that fixes name, and of what may have replaced it. */
final class WorkHistories {
  /** The search for successors takes at most so many pieces of work, with so many days of runs. */
  private static final int MAX_PIECES = 5_000;

  private static final int MAX_DAYS = 200_000;

  /**
   * Some fixed work, and the other work that is likeliest to be related to it.
   *
   * @param histories in the order of their first runs
   * @param whole false if a plausible successor was left out, for being among the cheapest
   */
  record Surroundings(List<WorkHistory> histories, boolean whole) {}

  private record Piece(long id, long days, boolean plausible) {}

  private final ReadSession session;
  private final Period period;
  private final WorkIds ids;
  private final Usage jobs;
  private final Map<Long, WorkHistory> byId = new HashMap<>();
  private final Map<String, WorkHistory> byKey = new HashMap<>();
  private final Set<Long> withTraits = new HashSet<>();

  WorkHistories(ReadSession session, Period period, Set<String> keys) {
    this.session = session;
    this.period = period;
    this.ids = new WorkIds(session);
    this.jobs = WorkIds.jobsOf(session.select(Filter.all(period)));
    read(ids.of(keys).keySet());
  }

  /**
   * The keys are among those given at the start, or found since. Work that never ran is left out.
   */
  Stream<WorkHistory> of(Set<String> keys) {
    return keys.stream().sorted().map(byKey::get).filter(Objects::nonNull);
  }

  /** No successor began before that day. Only these histories have their traits. */
  Surroundings around(Set<String> keys, LocalDate since) {
    Set<Long> chosen = new HashSet<>(ids.of(keys).keySet());
    List<Piece> ranked = new ArrayList<>();
    session.forEachRow(
        Sql.filled(
            "savings/tracking/possible-successors",
            Map.of(
                "<rows>", jobs.sql(),
                "<work>", ids.key().sql(),
                "<fixed>", ids.among(chosen),
                "<since>", Sql.literal(since.atStartOfDay(period.zone()).toInstant()),
                "<limit>", String.valueOf(MAX_PIECES + 1))),
        row -> ranked.add(new Piece(row.number(0), row.number(1), row.flag(2))));
    boolean whole = true;
    long days = 0;
    for (int index = 0; index < ranked.size(); index++) {
      Piece piece = ranked.get(index);
      days += piece.days;
      if (index < MAX_PIECES && days <= MAX_DAYS) {
        chosen.add(piece.id);
      } else {
        whole &= !piece.plausible;
      }
    }
    read(chosen.stream().filter(id -> !byId.containsKey(id)).toList());
    readTraits(chosen.stream().filter(withTraits::add).toList());
    return new Surroundings(
        chosen.stream()
            .map(byId::get)
            .filter(Objects::nonNull)
            .sorted(Comparator.comparing(WorkHistory::first).thenComparing(WorkHistory::key))
            .toList(),
        whole);
  }

  private void read(Collection<Long> wanted) {
    if (wanted.isEmpty()) {
      return;
    }
    Usage usage = jobs.where(ids.among(wanted));
    Key<Long> id = ids.key();
    jobs.where(
            "entry IN (SELECT arg_min(entry, (quarter, job)) FROM %s GROUP BY %s)"
                .formatted(usage.sql(), id.sql()))
        .groups()
        .forEachCell(
            (cell, some) -> {
              WorkHistory history = new WorkHistory(some.group());
              byId.put(cell.get(id), history);
              byKey.put(history.key(), history);
            },
            id);
    Key<String> project = usage.key(Dimension.Kind.PROJECT.dimension());
    usage.forEachCell(
        (cell, sums) ->
            requireNonNull(byId.get(cell.get(id)))
                .addRun(
                    cell.get(Key.QUARTER_HOUR),
                    period.dayOf(cell.get(Key.QUARTER_HOUR)),
                    cell.orNull(project),
                    sums),
        Key.QUARTER_HOUR,
        id,
        project);
  }

  private void readTraits(Collection<Long> wanted) {
    Interner<String> names = Interners.newStrongInterner();
    session.forEachRow(
        Sql.filled(
            "savings/tracking/traits",
            Map.of("<work>", ids.key().sql(), "<rows>", jobs.where(ids.among(wanted)).sql())),
        row -> {
          WorkHistory.Traits traits = requireNonNull(byId.get(row.number(0))).traits();
          List.of(traits.accounts(), traits.origins(), traits.reads(), traits.writes())
              .get((int) row.number(1))
              .add(names.intern(requireNonNull(row.text(2))));
        });
  }
}
