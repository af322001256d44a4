package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ReservationId;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.PriceList;
import dev.querytab.pricing.Sku;
import dev.querytab.store.Sql;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/**
 * Keeps what our queries add to reservations' bills under collect.max-reservation-usd in any 30
 * days. Each is taken to wake an idle reservation. Their cost is a debt, which 60% of the allowance
 * pays off at an even rate; the other 40% is the most that may be owed, and is there for backfills.
 */
final class ReservationAllowance {
  static final String SOURCE = "Querytab's own queries";
  static final String SUBJECT = "cost in a reservation";
  static final Duration PERIOD = Duration.ofDays(30);

  /** The whole allowance takes this long to pay off, at 60% in 30 days. */
  private static final Duration TO_PAY_ALL = Duration.ofDays(50);

  private static final Duration MOST_OWED = TO_PAY_ALL.minus(PERIOD);
  private static final Duration DAY = Duration.ofDays(1);
  private static final BigDecimal MS_PER_HOUR = BigDecimal.valueOf(Duration.ofHours(1).toMillis());

  private final Settings settings;
  private final Set<String> fixedReservations;
  private final List<ReservedQuery> past;
  private final Instant paidOffAt;
  private final BigDecimal spent;
  private final boolean jobsLacking;

  /** Only queries from where we now run them count, so a new collect.run-in frees us at once. */
  ReservationAllowance(Handle handle, Settings settings, Instant now) {
    this.settings = settings;
    this.fixedReservations =
        handle.createQuery(Sql.file("ingest/collect/fixed-reservations")).mapTo(String.class).set();
    List<CollectionSource> sources = CollectionSource.all(settings.collect());
    Set<String> projects =
        sources.stream().map(CollectionSource::runIn).collect(Collectors.toSet());
    this.past =
        ReservedQuery.since(handle, now.minus(PERIOD)).stream()
            .filter(query -> projects.contains(query.project()) && canScale(query))
            .toList();
    Instant paidOff = Instant.EPOCH;
    BigDecimal total = BigDecimal.ZERO;
    for (Map.Entry<Instant, BigDecimal> charge : charges(past).entrySet()) {
      paidOff = Comparators.max(paidOff, charge.getKey()).plus(toPay(charge.getValue()));
      total = total.add(charge.getValue());
    }
    this.paidOffAt = paidOff;
    this.spent = total;
    Set<String> working =
        ViewStatus.all(handle).stream()
            .filter(status -> status.view() == SourceView.JOBS && !status.failed())
            .map(ViewStatus::source)
            .collect(Collectors.toSet());
    this.jobsLacking = !working.containsAll(sources.stream().map(CollectionSource::name).toList());
  }

  List<ReservedQuery> past() {
    return past;
  }

  /**
   * A collection waits until nothing is owed, or a day while under half the most is. A source that
   * is new or failing gets a few tries sooner, for whoever is setting it up.
   */
  Instant nextCollection() {
    if (past.isEmpty()) {
      return Instant.EPOCH;
    }
    return Comparators.min(
        jobsLacking ? paidOffAt.minus(DAY) : paidOffAt,
        Comparators.max(latest().startedAt().plus(DAY), paidOffAt.minus(MOST_OWED.dividedBy(2))));
  }

  /** Whether another query may follow these, of the collection under way. */
  boolean allowsMore(List<ReservedQuery> since, Instant now) {
    BigDecimal cost =
        charges(since.stream().filter(this::canScale).toList()).values().stream()
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    return Comparators.max(paidOffAt, now).plus(toPay(cost)).isBefore(now.plus(MOST_OWED));
  }

  /** Empty unless the allowance is what sets the pace. */
  Optional<CollectionNotice> notice(Instant now) {
    if (past.isEmpty() || Comparators.max(paidOffAt, latest().endedAt().plus(DAY)).isBefore(now)) {
      return Optional.empty();
    }
    Instant next = nextCollection();
    return Optional.of(
        new CollectionNotice(
            SOURCE,
            SUBJECT,
            "They run in "
                + Formats.some(
                    past.stream().map(ReservedQuery::reservation).distinct().sorted().toList())
                + ", where each collection can wake 50 slots for a minute. "
                + limit(settings)
                + " They have added up to "
                + dollars(settings, spent)
                + " in the last 30 days"
                + (next.isAfter(now)
                    ? ", and the next collection waits until " + settings.formats().time(next)
                    : "")
                + ". To collect at the usual pace for a few cents, set collect.run-in to a project that is billed on demand. This makes a spare project one:",
            remedy(latest())));
  }

  static String limit(Settings settings) {
    return "In a reservation, Querytab collects only as often as "
        + dollars(settings, settings.collect().maxReservationUsd())
        + " in 30 days allows (collect.max-reservation-usd).";
  }

  private static String dollars(Settings settings, BigDecimal usd) {
    return new Formats("USD", settings.zone()).money(usd);
  }

  private static String remedy(ReservedQuery query) {
    return "bq mk --project_id="
        + ReservationId.find(query.reservation())
            .map(ReservationId::adminProject)
            .orElse("ADMIN_PROJECT")
        + " --location="
        + Location.display(query.location())
        + " --reservation_assignment --reservation_id=none --job_type=QUERY"
        + " --assignee_type=PROJECT --assignee_id=SPARE_PROJECT"
        + "\nexport QUERYTAB_COLLECT_RUN_IN=SPARE_PROJECT";
  }

  private ReservedQuery latest() {
    return past.get(past.size() - 1);
  }

  private boolean canScale(ReservedQuery query) {
    return !fixedReservations.contains(Ascii.toLowerCase(query.reservation()));
  }

  /** In dollars, by when they begin. Queries close together in one reservation share its slots. */
  private SortedMap<Instant, BigDecimal> charges(List<ReservedQuery> queries) {
    Map<String, RangeMap<Instant, BigDecimal>> hourlyCosts = new HashMap<>();
    for (ReservedQuery query : queries) {
      hourlyCosts
          .computeIfAbsent(Ascii.toLowerCase(query.reservation()), id -> TreeRangeMap.create())
          .merge(
              query.billedTime(),
              slotHour(query).multiply(BigDecimal.valueOf(query.scaledSlots())),
              (first, second) -> first.max(requireNonNull(second)));
    }
    SortedMap<Instant, BigDecimal> charges = new TreeMap<>();
    for (RangeMap<Instant, BigDecimal> reservation : hourlyCosts.values()) {
      reservation
          .asMapOfRanges()
          .forEach(
              (time, hourly) -> {
                long millis =
                    Duration.between(time.lowerEndpoint(), time.upperEndpoint()).toMillis();
                charges.merge(
                    time.lowerEndpoint(),
                    hourly
                        .multiply(BigDecimal.valueOf(millis))
                        .divide(MS_PER_HOUR, MathContext.DECIMAL64),
                    BigDecimal::add);
              });
    }
    return charges;
  }

  /** The limit must hold where the edition or the price is unknown, so the US price stands in. */
  private BigDecimal slotHour(ReservedQuery query) {
    Sku sku =
        Sku.slotHour(
            Optional.ofNullable(query.edition())
                .flatMap(Edition::find)
                .orElse(settings.pricing().terms().assumedEdition()));
    PriceList prices = settings.pricing().prices();
    return prices
        .find(query.location(), sku)
        .or(() -> prices.find(Location.DEFAULT, sku))
        .orElseThrow()
        .usd();
  }

  private Duration toPay(BigDecimal usd) {
    return Duration.ofMillis(
        usd.multiply(BigDecimal.valueOf(TO_PAY_ALL.toMillis()))
            .divide(settings.collect().maxReservationUsd(), 0, RoundingMode.HALF_UP)
            .longValue());
  }
}
