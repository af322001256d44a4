package dev.querytab.analysis.invoice;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.time.Period;
import dev.querytab.store.capacity.CapacityFacts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reservations. Google bills them to the administration project, so places are locations. */
final class ModelledCapacity extends ModelledCharges {
  private final List<CapacityRange> ranges;
  private final Set<ChargeLocation> administered = new HashSet<>();

  ModelledCapacity(ReadSession session, YearMonth month) {
    super(session, month);
    this.ranges =
        CapacityFacts.collectedRanges(session.handle()).stream()
            .filter(range -> range.kind() == CapacityRange.Kind.RESERVATIONS)
            .toList();
    ranges.forEach(
        range -> administered.add(new ChargeLocation(range.project(), range.location())));
    for (BillingClass billing : session.summary().billingClasses().values()) {
      String reservation = billing.facts().reservation();
      if (billing.chargeKind() == ChargeKind.CAPACITY
          && reservation != null
          && reservation.contains(":")) {
        String admin = reservation.substring(0, reservation.lastIndexOf(':'));
        administered.add(new ChargeLocation(admin, billing.facts().location()));
      }
    }
    administered.forEach(place -> addPlace(new ChargeLocation(null, place.location())));
  }

  @Override
  Optional<ChargeLocation> find(ChargeLocation billed) {
    List<ChargeLocation> known =
        administered.stream()
            .filter(place -> billed.project() == null || billed.project().equals(place.project()))
            .filter(
                place -> billed.location() == null || billed.location().equals(place.location()))
            .map(place -> new ChargeLocation(null, place.location()))
            .distinct()
            .toList();
    return known.isEmpty()
        ? Optional.empty()
        : Optional.of(known.size() == 1 ? known.get(0) : new ChargeLocation(null, null));
  }

  @Override
  boolean isComplete(PlaceDay placeDay) {
    String location = placeDay.place().location();
    Period day = period.day(placeDay.day());
    Map<ChargeLocation, RangeSet<Instant>> collected = new HashMap<>();
    for (CapacityRange range : ranges) {
      if (location == null || range.location().equals(location)) {
        ChargeLocation place = new ChargeLocation(range.project(), range.location());
        collected.computeIfAbsent(place, key -> TreeRangeSet.create()).add(range.range());
      }
    }
    if (!collected.isEmpty()
        && collected.values().stream().allMatch(times -> times.encloses(day.range()))) {
      return true;
    }
    // Without the reservations' own history, an estimate is as complete as the jobs are.

    return figures().containsKey(placeDay)
        && jobCoverage(location).extent(day.range(), true) == Coverage.Extent.COMPLETE;
  }

  @Override
  BigDecimal allowance() {
    return BigDecimal.ZERO;
  }
}
