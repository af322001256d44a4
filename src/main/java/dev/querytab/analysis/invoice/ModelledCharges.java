package dev.querytab.analysis.invoice;

import dev.querytab.analysis.spend.Spend;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Totals;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.ChargeKind;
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

/**
 * Our own figures for one kind of charge in a month, by site and Pacific day, with how much of it
 * we see.
 */
public abstract class ModelledCharges {
  /** One site on one day. */
  public record Cell(ChargeSite site, LocalDate day) {}

  /**
   * Our figure for a cell.
   *
   * @param cost null if nothing in it could be priced
   * @param unpriced the jobs, datasets or tables that are not in the cost
   */
  public record Figure(@Nullable BigDecimal cost, boolean estimated, long unpriced) {
    Figure plus(Figure other) {
      return new Figure(
          cost == null ? other.cost : other.cost == null ? cost : cost.add(other.cost),
          estimated || other.estimated,
          unpriced + other.unpriced);
    }
  }

  final Period period;
  private final Map<Cell, Figure> figures = new HashMap<>();
  private final Set<ChargeSite> sites = new HashSet<>();

  ModelledCharges(YearMonth month) {
    this.period = Months.period(month, Period.INVOICE_ZONE);
  }

  /** For every kind that we model. */
  public static Map<ChargeKind, ModelledCharges> of(ReadSession session, YearMonth month) {
    ModelledAnalysis analysis = new ModelledAnalysis(session, month);
    ModelledCapacity capacity = new ModelledCapacity(session, month);
    Usage usage = session.select(Filter.all(analysis.period));
    for (LocalDate day : analysis.period.days()) {
      Usage ofDay = session.selectLike(usage, Filter.all(analysis.period.day(day)));
      for (ComputeParts.Part part : ComputeParts.of(ofDay)) {
        if (part.kind() == ChargeKind.CAPACITY) {
          capacity.add(new ChargeSite(null, part.location()), day, figure(part.usage().total()));
        } else {
          part.usage()
              .by(Dimension.Kind.PROJECT.dimension(), Spend.ALL_ROWS)
              .forEach(
                  group ->
                      analysis.add(
                          new ChargeSite(group.key(), part.location()),
                          day,
                          figure(group.totals())));
        }
      }
    }
    return new EnumMap<>(
        Map.of(
            ChargeKind.ANALYSIS,
            analysis,
            ChargeKind.CAPACITY,
            capacity,
            ChargeKind.STORAGE,
            new ModelledStorage(session, month),
            ChargeKind.STREAMING,
            new ModelledStreaming(session, month)));
  }

  private static Figure figure(Totals totals) {
    return new Figure(totals.cost(), totals.estimated(), totals.unpricedJobs());
  }

  public Map<Cell, Figure> figures() {
    return Collections.unmodifiableMap(figures);
  }

  final void add(ChargeSite site, LocalDate day, Figure figure) {
    figures.merge(new Cell(site, day), figure, Figure::plus);
    watch(site);
  }

  /** Notes a site that we collect, though it may have cost nothing. */
  final void watch(ChargeSite site) {
    sites.add(site);
  }

  /** Null if we have no figure. It is zero only if we saw all of some day, and found nothing. */
  final @Nullable BigDecimal total() {
    boolean sawNothing =
        figures.isEmpty()
            && sites.stream()
                .anyMatch(
                    site -> period.days().stream().anyMatch(day -> complete(new Cell(site, day))));
    return figures.values().stream()
        .map(Figure::cost)
        .filter(Objects::nonNull)
        .reduce(BigDecimal::add)
        .orElse(sawNothing ? BigDecimal.ZERO : null);
  }

  /** Which of our sites a line of Google's is about; empty if we do not see it. */
  Optional<ChargeSite> find(ChargeSite billed) {
    if (sites.contains(billed)) {
      return Optional.of(billed);
    }
    if (billed.location() == null) {
      List<ChargeSite> ofProject =
          sites.stream().filter(site -> Objects.equals(site.project(), billed.project())).toList();
      if (!ofProject.isEmpty()) {
        return Optional.of(ofProject.size() == 1 ? ofProject.get(0) : billed);
      }
    }
    // What was imported without its project may be any project's.
    return Optional.of(new ChargeSite(null, billed.location())).filter(sites::contains);
  }

  /** How many things could not be priced. */
  long unpriced() {
    return figures.values().stream().mapToLong(Figure::unpriced).sum();
  }

  /** Whether we have all of the day there. */
  abstract boolean complete(Cell cell);

  /** The most that the free tier takes off one billing account's month, at our prices. */
  abstract BigDecimal allowance();

  /** The dearest price among our locations. */
  final BigDecimal dearest(Function<String, @Nullable BigDecimal> price) {
    return sites.stream()
        .map(ChargeSite::location)
        .filter(Objects::nonNull)
        .distinct()
        .map(price)
        .filter(Objects::nonNull)
        .max(Comparator.naturalOrder())
        .orElse(BigDecimal.ZERO);
  }
}
