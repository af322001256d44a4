package dev.querytab.analysis.invoice;

import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.spend.TimeBuckets;
import dev.querytab.analysis.usage.CostAccumulator;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.Key;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Months;
import dev.querytab.model.time.Period;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Querytab's own figures for one kind of charge in a month, by place and Pacific day. */
public abstract class ModelledCharges {
  public record PlaceDay(ChargeLocation place, LocalDate day) {}

  /** The cost, or null if nothing could be priced, and how many items could not be. */
  public record Figure(@Nullable BigDecimal cost, boolean estimated, long unpriced) {
    Figure plus(Figure other) {
      return new Figure(
          Amounts.addKnown(cost, other.cost),
          estimated || other.estimated,
          unpriced + other.unpriced);
    }
  }

  final ReadSession session;
  final Period period;
  private final Map<PlaceDay, Figure> figures = new HashMap<>();
  private final Set<ChargeLocation> places = new HashSet<>();

  ModelledCharges(ReadSession session, YearMonth month) {
    this.session = session;
    this.period = Months.period(month, Period.INVOICE_ZONE);
  }

  /** One for each kind that is modelled. */
  public static Map<ChargeKind, ModelledCharges> of(ReadSession session, YearMonth month) {
    ModelledAnalysis analysis = new ModelledAnalysis(session, month);
    ModelledCapacity capacity = new ModelledCapacity(session, month);
    Usage usage = session.select(Filter.all(analysis.period));
    List<LocalDate> days = analysis.period.days();
    Key<Integer> day = usage.key(TimeBuckets.days(analysis.period)::indexOf);
    String onDemand =
        session.sql().isKind(kind -> kind.billing().chargeKind() == ChargeKind.ANALYSIS);
    Key<String> project = usage.key(Dimension.Kind.PROJECT.dimension()).onlyIf(onDemand);
    Map<ChargeKind, Map<PlaceDay, CostAccumulator>> costs = new EnumMap<>(ChargeKind.class);
    usage.forEachCell(
        (cell, sums) -> {
          ChargeLocation place =
              new ChargeLocation(cell.orNull(project), sums.billing().facts().location());
          costs
              .computeIfAbsent(sums.billing().chargeKind(), kind -> new HashMap<>())
              .computeIfAbsent(
                  new PlaceDay(place, days.get(cell.get(day))), key -> new CostAccumulator())
              .add(sums);
        },
        day,
        project);
    costs.forEach(
        (kind, byPlace) ->
            byPlace.forEach(
                (key, cost) ->
                    (kind == ChargeKind.CAPACITY ? capacity : analysis)
                        .add(key.place(), key.day(), figure(cost.totals(session.pricing())))));
    Map<ChargeKind, ModelledCharges> kinds = new EnumMap<>(ChargeKind.class);
    kinds.put(ChargeKind.ANALYSIS, analysis);
    kinds.put(ChargeKind.CAPACITY, capacity);
    kinds.put(ChargeKind.STORAGE, new ModelledStorage(session, month));
    kinds.put(ChargeKind.STREAMING, new ModelledStreaming(session, month));
    return kinds;
  }

  private static Figure figure(Totals totals) {
    return new Figure(totals.cost(), totals.estimated(), totals.unpricedJobs());
  }

  public Map<PlaceDay, Figure> figures() {
    return Collections.unmodifiableMap(figures);
  }

  final void add(ChargeLocation place, LocalDate day, Figure figure) {
    figures.merge(new PlaceDay(place, day), figure, Figure::plus);
    addPlace(place);
  }

  /** Records that a place is collected, though it may have cost nothing. */
  final void addPlace(ChargeLocation place) {
    places.add(place);
  }

  /** Null if unknown. It is zero only if some day is fully collected and had no charge. */
  final @Nullable BigDecimal total() {
    if (!figures.isEmpty()) {
      return Amounts.sumOrNull(figures.values(), Figure::cost);
    }
    boolean anyComplete =
        places.stream()
            .anyMatch(
                place ->
                    period.days().stream().anyMatch(day -> isComplete(new PlaceDay(place, day))));
    return anyComplete ? BigDecimal.ZERO : null;
  }

  /** Whether every day is collected in every place, and priced. */
  final boolean isWhole() {
    return unpriced() == 0
        && places.stream()
            .allMatch(
                place ->
                    period.days().stream().allMatch(day -> isComplete(new PlaceDay(place, day))));
  }

  /** The collected place that a line of Google's belongs to; empty if there is none. */
  Optional<ChargeLocation> find(ChargeLocation billed) {
    if (places.contains(billed)) {
      return Optional.of(billed);
    }
    if (billed.location() == null) {
      List<ChargeLocation> ofProject =
          places.stream()
              .filter(place -> Objects.equals(place.project(), billed.project()))
              .toList();
      if (!ofProject.isEmpty()) {
        return Optional.of(ofProject.size() == 1 ? ofProject.get(0) : billed);
      }
    }
    // What was imported without its project may be any project's.
    return Optional.of(new ChargeLocation(null, billed.location())).filter(places::contains);
  }

  /** How many jobs, datasets or tables could not be priced. */
  long unpriced() {
    return figures.values().stream().mapToLong(Figure::unpriced).sum();
  }

  /** Whether all of the day is collected in that place. */
  abstract boolean isComplete(PlaceDay placeDay);

  /** The most that the free tier takes off one billing account's month. */
  abstract BigDecimal allowance();

  /** The highest of a price among the collected locations. */
  final BigDecimal highest(Function<String, @Nullable BigDecimal> price) {
    return places.stream()
        .map(ChargeLocation::location)
        .filter(Objects::nonNull)
        .distinct()
        .map(price)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(BigDecimal.ZERO);
  }

  /** The coverage of the jobs that meet the conditions, in one location or, for null, in all. */
  final Coverage jobCoverage(@Nullable String location, Condition... conditions) {
    Filter filter = new Filter(period, List.of(conditions));
    if (location != null) {
      filter = filter.and(new Condition(Dimension.Kind.LOCATION.dimension(), location));
    }
    return new Coverage(session.summary().collectedRanges(), filter);
  }
}
