package dev.querytab.invoice;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.ledger.CapacitySpan;
import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.store.CapacityFacts;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Reservations. Google bills the administration project, whichever ran the jobs, so we compare by
 * location.
 */
final class OurCapacity extends OurCharges {
  private final Reading reading;
  private final List<CapacitySpan> spans;
  private final Set<Site> administered = new HashSet<>();

  OurCapacity(Reading reading, YearMonth month) {
    super(month);
    this.reading = reading;
    this.spans =
        CapacityFacts.spans(reading.handle()).stream()
            .filter(span -> span.kind() == CapacitySpan.Kind.RESERVATIONS)
            .toList();
    spans.forEach(span -> administered.add(new Site(span.project(), span.location())));
    for (BillingClass billing : reading.inventory().billingClasses().values()) {
      String reservation = billing.facts().reservation();
      if (ComputeParts.paidBySlots(billing) && reservation != null && reservation.contains(":")) {
        administered.add(
            new Site(
                reservation.substring(0, reservation.lastIndexOf(':')),
                billing.facts().location()));
      }
    }
    administered.forEach(site -> watch(new Site(null, site.location())));
  }

  @Override
  Optional<Site> find(Site billed) {
    List<Site> known =
        administered.stream()
            .filter(
                site ->
                    (billed.project() == null || billed.project().equals(site.project()))
                        && (billed.location() == null || billed.location().equals(site.location())))
            .map(site -> new Site(null, site.location()))
            .distinct()
            .toList();
    return known.isEmpty()
        ? Optional.empty()
        : Optional.of(known.size() == 1 ? known.get(0) : new Site(null, null));
  }

  @Override
  boolean complete(Cell cell) {
    String location = cell.site().location();
    Period day = period.day(cell.day());
    Map<Site, RangeSet<Instant>> read = new HashMap<>();
    spans.stream()
        .filter(span -> location == null || span.location().equals(location))
        .forEach(
            span ->
                read.computeIfAbsent(
                        new Site(span.project(), span.location()), site -> TreeRangeSet.create())
                    .add(span.range()));
    if (!read.isEmpty() && read.values().stream().allMatch(times -> times.encloses(day.range()))) {
      return true;
    }
    // Without the reservations' own history, an estimate is as complete as the jobs are.
    Coverage jobs =
        new Coverage(
            reading.inventory().spans(),
            new Filter(
                day,
                location == null
                    ? List.of()
                    : List.of(new Condition(Dimension.Kind.LOCATION.dimension(), location))));
    return figures().containsKey(cell)
        && jobs.extent(day.range(), true) == Coverage.Extent.COMPLETE;
  }

  @Override
  BigDecimal allowance() {
    return BigDecimal.ZERO;
  }
}
