package dev.querytab.analysis.invoice;

import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.facts.CapacityRange;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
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

/**
 * Reservations. Google bills the administration project, whichever ran the jobs, so we compare by
 * location.
 */
final class ModelledCapacity extends ModelledCharges {
  private final ReadSession session;
  private final List<CapacityRange> spans;
  private final Set<ChargeSite> administered = new HashSet<>();

  ModelledCapacity(ReadSession session, YearMonth month) {
    super(month);
    this.session = session;
    this.spans =
        CapacityFacts.spans(session.handle()).stream()
            .filter(span -> span.kind() == CapacityRange.Kind.RESERVATIONS)
            .toList();
    spans.forEach(span -> administered.add(new ChargeSite(span.project(), span.location())));
    for (BillingClass billing : session.summary().billingClasses().values()) {
      String reservation = billing.facts().reservation();
      if (ComputeParts.paidBySlots(billing) && reservation != null && reservation.contains(":")) {
        administered.add(
            new ChargeSite(
                reservation.substring(0, reservation.lastIndexOf(':')),
                billing.facts().location()));
      }
    }
    administered.forEach(site -> watch(new ChargeSite(null, site.location())));
  }

  @Override
  Optional<ChargeSite> find(ChargeSite billed) {
    List<ChargeSite> known =
        administered.stream()
            .filter(
                site ->
                    (billed.project() == null || billed.project().equals(site.project()))
                        && (billed.location() == null || billed.location().equals(site.location())))
            .map(site -> new ChargeSite(null, site.location()))
            .distinct()
            .toList();
    return known.isEmpty()
        ? Optional.empty()
        : Optional.of(known.size() == 1 ? known.get(0) : new ChargeSite(null, null));
  }

  @Override
  boolean complete(Cell cell) {
    String location = cell.site().location();
    Period day = period.day(cell.day());
    Map<ChargeSite, RangeSet<Instant>> read = new HashMap<>();
    spans.stream()
        .filter(span -> location == null || span.location().equals(location))
        .forEach(
            span ->
                read.computeIfAbsent(
                        new ChargeSite(span.project(), span.location()),
                        site -> TreeRangeSet.create())
                    .add(span.range()));
    if (!read.isEmpty() && read.values().stream().allMatch(times -> times.encloses(day.range()))) {
      return true;
    }
    // Without the reservations' own history, an estimate is as complete as the jobs are.
    Coverage jobs =
        new Coverage(
            session.summary().spans(),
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
