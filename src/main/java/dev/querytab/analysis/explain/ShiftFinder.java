package dev.querytab.analysis.explain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.querytab.analysis.explain.Story.Measure;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Dimension.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the work whose weight or volume shifted, and the level at which that is one story. Each
 * cell votes for every workload, tool, team and table that it is part of, by whether it shifted
 * too.
 */
final class ShiftFinder {
  private record Group(Kind kind, String key) {}

  private record Candidate(Group group, List<WorkCell> cells, double votes) {}

  /**
   * The votes that a wider story needs beyond a workload's, since chance has many groups to pick
   * from.
   */
  private static final Map<Kind, Double> HANDICAP =
      Map.of(Kind.WORKLOAD, 0.0, Kind.TOOL, 2.0, Kind.TABLE, 2.5, Kind.TEAM, 5.0);

  private static final int MAX_STORIES = 12;

  /** How much a run's cost is taken to vary where nothing says: by 3%. */
  private static final double LEAST_VARIANCE = 0.03 * 0.03;

  /** A story is told as a tool's or a workload's, if that has this share of it. */
  private static final double NEARLY_ALL = 0.95;

  /** A table is named if this share of a story read it. */
  private static final double MOST = 0.9;

  /** A story takes its cells' whole change if that is within this share of its own amount. */
  private static final double NEGLIGIBLE = 0.03;

  private final ComparedDays days;
  private final ReadSession session;
  private final double leastAmount;
  private final Measure measure;
  private final Map<Optional<String>, Double> toolVariances = new HashMap<>();
  private final ListMultimap<Group, WorkCell> groups =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  /** The cells that no story has taken yet, with their effects since {@link #step}. */
  private final Map<WorkCell, Effect> open = new LinkedHashMap<>();

  private int step = -1;

  ShiftFinder(ComparedDays days, ReadSession session, double leastAmount, Measure measure) {
    this.days = days;
    this.session = session;
    this.leastAmount = leastAmount;
    this.measure = measure;
  }

  List<Story> find(List<WorkCell> cells) {
    Multimaps.index(cells, cell -> Optional.ofNullable(cell.tool))
        .asMap()
        .forEach((tool, own) -> toolVariances.put(tool, pooledVariance(own)));
    cells.forEach(cell -> open.put(cell, effectOf(cell.daily, cell)));
    for (WorkCell cell : cells) {
      Stream.ofNullable(cell.workload)
          .forEach(key -> groups.put(new Group(Kind.WORKLOAD, key), cell));
      Stream.ofNullable(cell.tool).forEach(key -> groups.put(new Group(Kind.TOOL, key), cell));
      Stream.ofNullable(cell.team).forEach(key -> groups.put(new Group(Kind.TEAM, key), cell));
      if (measure == Measure.WEIGHT) {
        cell.tables.forEach(key -> groups.put(new Group(Kind.TABLE, key), cell));
      }
    }
    List<Story> stories = new ArrayList<>();
    while (stories.size() < MAX_STORIES) {
      measureSince(-1);
      Optional<Candidate> best = candidates().stream().filter(this::standsOut).findFirst();
      if (best.isEmpty()) {
        break;
      }
      Story story = tell(onItsDay(best.get()));
      story
          .amounts()
          .forEach((cell, amount) -> cell.unexplained = cell.unexplained.subtract(amount));
      open.keySet().removeAll(story.cells());
      stories.add(story);
    }
    return stories;
  }

  private List<Candidate> candidates() {
    return groups.asMap().entrySet().stream()
        .map(group -> candidate(group.getKey(), group.getValue()))
        .flatMap(Optional::stream)
        .sorted(Comparator.comparingDouble(candidate -> -candidate.votes))
        .toList();
  }

  private void measureSince(int day) {
    if (step != day) {
      step = day;
      open.replaceAll((cell, effect) -> effectOf(cell.daily, cell));
    }
  }

  /**
   * Votes again once the day is known, so that work which has not run since does not vote against.
   */
  private Candidate onItsDay(Candidate first) {
    DailyWork work = WorkCell.daily(first.cells, days);
    int day =
        measure == Measure.WEIGHT ? work.weightStep((int) Math.signum(amount(first.cells))) : -1;
    if (day < days.firstLater()) {
      return first;
    }
    measureSince(day);
    Set<WorkCell> found = Set.copyOf(first.cells);
    return candidates().stream()
        .filter(
            other ->
                amount(other.cells.stream().filter(found::contains).toList()) / amount(first.cells)
                    > 0.25)
        .filter(this::standsOut)
        .findFirst()
        .orElse(first);
  }

  private double amount(List<WorkCell> cells) {
    return cells.stream().mapToDouble(cell -> effect(cell).amount()).sum();
  }

  private static double pooledVariance(Collection<WorkCell> cells) {
    List<Scatter> scatters = cells.stream().map(cell -> cell.daily.runScatter()).toList();
    double squares =
        scatters.stream().mapToDouble(scatter -> scatter.variance() * scatter.pairs()).sum();
    return Math.max(
        LEAST_VARIANCE, squares / Math.max(1, scatters.stream().mapToInt(Scatter::pairs).sum()));
  }

  private Effect effectOf(DailyWork work, WorkCell like) {
    return measure == Measure.VOLUME
        ? work.volume()
        : work.weight(requireNonNull(toolVariances.get(Optional.ofNullable(like.tool))), step);
  }

  private Effect effect(WorkCell cell) {
    return requireNonNull(open.get(cell));
  }

  private Optional<Candidate> candidate(Group group, Collection<WorkCell> members) {
    List<WorkCell> cells = members.stream().filter(open::containsKey).toList();
    double amount = amount(cells);
    if (Math.abs(amount) < leastAmount) {
      return Optional.empty();
    }
    double share =
        amount
            / Math.max(
                Math.abs(amount) / 10,
                cells.stream().mapToDouble(cell -> effect(cell).base()).sum());
    double votes =
        cells.stream().mapToDouble(cell -> effect(cell).evidenceFor(share)).sum()
            - requireNonNull(HANDICAP.get(group.kind));
    // A team that uses two tools which both shifted would otherwise outvote each of them.
    votes /= group.kind == Kind.TEAM ? 2 : 1;
    return group.kind != Kind.WORKLOAD && votes <= 0
        ? Optional.empty()
        : Optional.of(new Candidate(group, cells, votes));
  }

  /** A wider story must also hold without its largest workload. */
  private boolean standsOut(Candidate candidate) {
    if (!standsOut(candidate.cells)) {
      return false;
    }
    if (candidate.group.kind == Kind.WORKLOAD) {
      return true;
    }
    if (largest(candidate.cells, cell -> Stream.ofNullable(cell.workload), NEARLY_ALL)
        .isPresent()) {
      return false;
    }
    Optional<String> largest =
        largest(candidate.cells, cell -> Stream.ofNullable(cell.workload), 0);
    return standsOut(
        candidate.cells.stream()
            .filter(cell -> cell.workload == null || !largest.equals(Optional.of(cell.workload)))
            .toList());
  }

  private boolean standsOut(List<WorkCell> cells) {
    return !cells.isEmpty() && effectOf(WorkCell.daily(cells, days), cells.get(0)).standsOut();
  }

  /** The value with the most of the cells' effect, if it has this share of it. */
  private Optional<String> largest(
      List<WorkCell> cells, Function<WorkCell, Stream<String>> values, double share) {
    return shares(cells, values).entrySet().stream()
        .filter(value -> value.getValue() >= share)
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
  }

  private Map<String, Double> shares(
      List<WorkCell> cells, Function<WorkCell, Stream<String>> values) {
    double all = amount(cells);
    Map<String, Double> shares = new TreeMap<>();
    cells.forEach(
        cell ->
            values
                .apply(cell)
                .forEach(value -> shares.merge(value, effect(cell).amount() / all, Double::sum)));
    return shares;
  }

  private Story tell(Candidate chosen) {
    Group group = chosen.group;
    DailyWork work = WorkCell.daily(chosen.cells, days);
    int direction = (int) Math.signum(effectOf(work, chosen.cells.get(0)).amount());
    int day = measure == Measure.WEIGHT ? work.weightStep(direction) : work.volumeStep(direction);
    String table = sharedTable(chosen, day, direction);
    if (group.kind == Kind.TABLE) {
      group =
          largest(chosen.cells, cell -> Stream.ofNullable(cell.tool), NEARLY_ALL)
              .map(tool -> new Group(Kind.TOOL, tool))
              .orElse(new Group(Kind.TABLE, requireNonNull(table)));
    }
    Group told = group;
    List<WorkCell> cells =
        chosen.cells.stream()
            .filter(cell -> told.kind != Kind.TOOL || told.key.equals(cell.tool))
            .toList();
    Map<WorkCell, BigDecimal> amounts = Maps.toMap(cells, cell -> amountOf(cell, day));
    BigDecimal own = Amounts.sum(amounts.values());
    BigDecimal whole = Amounts.sum(cells, cell -> cell.unexplained);
    boolean isWhole =
        (told.kind == Kind.WORKLOAD && cells.get(0).isOneJob())
            || whole.subtract(own).abs().doubleValue() <= NEGLIGIBLE * own.abs().doubleValue();
    Cause.Kind kind =
        measure == Measure.WEIGHT
            ? (direction > 0 ? Cause.Kind.HEAVIER : Cause.Kind.LIGHTER)
            : direction > 0 ? Cause.Kind.MORE_RUNS : Cause.Kind.FEWER_RUNS;
    return new Story(
        told.kind.dimension(),
        told.key,
        kind,
        isWhole ? Measure.WHOLE : measure,
        day,
        table,
        isWhole ? Maps.toMap(cells, cell -> cell.unexplained) : amounts,
        List.of());
  }

  /**
   * To the cent, since it is an estimate. What that leaves stays unexplained, so all still sums.
   */
  private BigDecimal amountOf(WorkCell cell, int day) {
    double amount = measure == Measure.WEIGHT ? cell.daily.weightSince(day) : effect(cell).amount();
    return BigDecimal.valueOf(amount).setScale(4, RoundingMode.HALF_EVEN);
  }

  /**
   * Of the tables that nearly all of the shifted work reads: one whose size moved, or else the one
   * whose readers agree best, if it has several.
   */
  private @Nullable String sharedTable(Candidate chosen, int day, int direction) {
    Set<String> tables =
        new TreeSet<>(
            Maps.filterValues(
                    shares(chosen.cells, cell -> cell.tables.stream()), share -> share >= MOST)
                .keySet());
    LocalDate before = days.date(day < 0 ? days.firstEarlier() : day - 1);
    // Sizes take a scan, and are needed only to choose.
    return TableGrowth.of(
            session,
            tables.size() > 1 && measure == Measure.WEIGHT ? tables : Set.of(),
            before,
            days.date(days.size() - 1),
            direction)
        .entrySet()
        .stream()
        .max(
            Comparator.comparingLong(
                table -> Math.abs(table.getValue().after() - table.getValue().before())))
        .map(Map.Entry::getKey)
        .or(
            () ->
                chosen.group.kind == Kind.TABLE ? Optional.of(chosen.group.key) : Optional.empty())
        .or(
            () ->
                candidates().stream()
                    .filter(
                        other -> other.group.kind == Kind.TABLE && tables.contains(other.group.key))
                    .map(other -> other.group.key)
                    .findFirst())
        .or(() -> tables.size() == 1 ? tables.stream().findFirst() : Optional.empty())
        .orElse(null);
  }
}
