package dev.querytab.analysis.usage;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.CommitmentChange;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ReservationPeriod;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.Sku;
import dev.querytab.store.Sql;
import dev.querytab.store.capacity.StoredCommitments;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Rebuilds Google's charges for slots from the history of reservations and commitments. */
final class PoolHours {
  private static final int MINUTES = 60;

  /** Commitments seldom change, so a reading of them is trusted this long. */
  private static final Duration COMMITMENTS_LAST = Duration.ofDays(2);

  final List<PoolHour> hours = new ArrayList<>();

  /** Sentences on the pools that could not be priced. */
  final Set<String> problems = new TreeSet<>();

  private final Pricing pricing;
  private final List<CapacityRange> spans;

  PoolHours(Handle handle, StoreSummary summary, Range<Instant> time) {
    this.pricing = summary.tariff().pricing();
    this.spans = summary.capacitySpans();
    Map<SlotPool, List<ReservationPeriod>> periods =
        handle
            .createQuery(Sql.file("analysis/usage/periods"))
            .bind("start", time.lowerEndpoint())
            .bind("end", time.upperEndpoint())
            .map(
                (row, context) ->
                    new ReservationPeriod(
                        row.getString("reservation").toLowerCase(Locale.ROOT),
                        row.getString("admin_project"),
                        row.getString("location"),
                        Edition.valueOf(row.getString("edition")),
                        Sql.instant(row.getLong("from_us")),
                        row.getInt("minutes"),
                        row.getLong("baseline_slots"),
                        row.getLong("autoscale_slot_seconds"),
                        row.getLong("max_slots")))
            .collect(
                Collectors.groupingBy(
                    period ->
                        new SlotPool(period.adminProject(), period.location(), period.edition())));
    List<CommitmentChange> changes = StoredCommitments.all(handle);
    Stream.concat(periods.keySet().stream(), changes.stream().map(PoolHours::poolOf))
        .distinct()
        .sorted(Comparator.comparing(SlotPool::toString))
        .forEach(
            pool ->
                add(
                    pool,
                    periods.getOrDefault(pool, List.of()),
                    new Commitments(changes, pool),
                    time));
  }

  private static SlotPool poolOf(CommitmentChange change) {
    return new SlotPool(change.adminProject(), change.location(), change.edition());
  }

  /** A pool's committed slots by plan, from each change on. */
  private static final class Commitments {
    private final NavigableMap<Instant, Map<String, Long>> states =
        new TreeMap<>(Map.of(Instant.MIN, Map.of()));

    Commitments(List<CommitmentChange> changes, SlotPool pool) {
      Map<String, CommitmentChange> latest = new HashMap<>();
      for (CommitmentChange change : changes) {
        if (change.adminProject().equals(pool.adminProject())
            && change.location().equals(pool.location())) {
          latest.put(change.id(), change);
          states.put(
              change.at(),
              latest.values().stream()
                  .filter(each -> each.edition() == pool.edition() && each.slots() > 0)
                  .collect(
                      Collectors.groupingBy(
                          CommitmentChange::plan,
                          Collectors.summingLong(CommitmentChange::slots))));
        }
      }
    }
  }

  private RangeSet<Instant> known(CapacityRange.Kind kind, SlotPool pool, Duration slack) {
    return TreeRangeSet.create(
        spans.stream()
            .filter(
                span ->
                    span.kind() == kind
                        && span.project().equals(pool.adminProject())
                        && span.location().equals(pool.location()))
            .map(span -> Range.closedOpen(span.from(), span.until().plus(slack)))
            .toList());
  }

  private void add(
      SlotPool pool,
      List<ReservationPeriod> periods,
      Commitments commitments,
      Range<Instant> time) {
    Map<Long, List<ReservationPeriod>> byHour =
        periods.stream()
            .collect(
                Collectors.groupingBy(period -> period.from().getEpochSecond() / PoolHour.SECONDS));
    RangeSet<Instant> commitmentsKnown =
        known(CapacityRange.Kind.COMMITMENTS, pool, COMMITMENTS_LAST);
    RangeSet<Instant> reservationsKnown =
        known(CapacityRange.Kind.RESERVATIONS, pool, Duration.ZERO).subRangeSet(time);
    long done = -1;
    for (Range<Instant> span : reservationsKnown.asRanges()) {
      for (long hour = Math.max(done + 1, span.lowerEndpoint().getEpochSecond() / PoolHour.SECONDS);
          hour * PoolHour.SECONDS < span.upperEndpoint().getEpochSecond();
          hour++) {
        Range<Instant> known =
            reservationsKnown
                .subRangeSet(
                    Range.closedOpen(
                        Instant.ofEpochSecond(hour * PoolHour.SECONDS),
                        Instant.ofEpochSecond((hour + 1) * PoolHour.SECONDS)))
                .span();
        add(
            pool,
            hour,
            known,
            byHour.getOrDefault(hour, List.of()),
            commitments,
            pool.edition() == Edition.STANDARD || commitmentsKnown.intersects(known));
        done = hour;
      }
    }
  }

  private void add(
      SlotPool pool,
      long hour,
      Range<Instant> known,
      List<ReservationPeriod> periods,
      Commitments commitments,
      boolean commitmentsKnown) {
    long[] baseline = new long[MINUTES];
    Map<String, PoolHour.Reservation> reservations = new TreeMap<>();
    for (ReservationPeriod period : periods) {
      int first = (int) (period.from().getEpochSecond() % PoolHour.SECONDS / 60);
      IntStream.range(first, Math.min(MINUTES, first + period.minutes()))
          .forEach(minute -> baseline[minute] += period.baselineSlots());
      reservations.merge(
          period.reservation(),
          new PoolHour.Reservation(
              period.reservation(),
              period.baselineSlots() * period.minutes() * 60,
              period.autoscaleSlotSeconds(),
              period.baselineSlots(),
              period.maxSlots()),
          (earlier, later) ->
              new PoolHour.Reservation(
                  later.id(),
                  earlier.baselineSlotSeconds() + later.baselineSlotSeconds(),
                  earlier.autoscaleSlotSeconds() + later.autoscaleSlotSeconds(),
                  later.baselineSlots(),
                  later.maxSlots()));
    }
    Map<String, Long> committed = new TreeMap<>();
    long beyondCommitments = 0;
    for (int minute = 0; minute < MINUTES; minute++) {
      Instant at = Instant.ofEpochSecond(hour * PoolHour.SECONDS + minute * 60L);
      Map<String, Long> plans =
          known.contains(at) ? commitments.states.floorEntry(at).getValue() : Map.of();
      long uncovered = baseline[minute];
      for (Map.Entry<String, Long> plan : plans.entrySet()) {
        committed.merge(plan.getKey(), plan.getValue() * 60, Long::sum);
        uncovered -= plan.getValue();
      }
      beyondCommitments += Math.max(0, uncovered) * 60;
    }
    if (reservations.isEmpty() && committed.isEmpty()) {
      return;
    }
    Pricing then = pricing.on(LocalDate.ofInstant(known.lowerEndpoint(), Period.INVOICE_ZONE));
    long autoscaled =
        reservations.values().stream().mapToLong(PoolHour.Reservation::autoscaleSlotSeconds).sum();
    Sku payAsYouGo = Sku.slotHour(pool.edition());
    List<Optional<Long>> costs =
        Stream.concat(
                Stream.of(
                    charge(then, pool, payAsYouGo, "", beyondCommitments),
                    charge(then, pool, payAsYouGo, "", autoscaled)),
                committed.entrySet().stream()
                    .map(
                        plan ->
                            charge(
                                then,
                                pool,
                                Sku.committed(pool.edition(), plan.getKey()),
                                plan.getKey(),
                                plan.getValue())))
            .toList();
    if (costs.stream().allMatch(Optional::isPresent)) {
      hours.add(
          new PoolHour(
              pool,
              hour,
              known,
              commitmentsKnown
                  ? RateTable.Share.BILLED
                  : RateTable.Share.BILLED_WITHOUT_COMMITMENTS,
              List.copyOf(reservations.values()),
              committed.values().stream().mapToLong(Long::longValue).sum(),
              beyondCommitments,
              autoscaled,
              costs.stream().skip(2).mapToLong(Optional::orElseThrow).sum(),
              costs.get(0).orElseThrow(),
              costs.get(1).orElseThrow(),
              then.charge(pool.location(), payAsYouGo, PoolHour.SECONDS).orElseThrow()
                  / (PoolHour.SECONDS * 1000.0)));
    }
  }

  private Optional<Long> charge(
      Pricing then, SlotPool pool, @Nullable Sku sku, String plan, long slotSeconds) {
    Optional<Long> charge =
        sku == null ? Optional.empty() : then.charge(pool.location(), sku, slotSeconds);
    if (charge.isEmpty()) {
      problems.add(
          "The capacity bill of "
              + pool.adminProject()
              + " in "
              + Location.display(pool.location())
              + " is unknown for some of the time: "
              + (sku == null
                  ? "we have no price for its " + plan + " commitment."
                  : "it has no price. Set " + sku.setting(pool.location()) + "."));
    }
    return charge;
  }
}
