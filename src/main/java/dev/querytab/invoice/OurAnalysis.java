package dev.querytab.invoice;

import dev.querytab.ledger.Condition;
import dev.querytab.ledger.Dimension;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Period;
import dev.querytab.price.Pricing;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Reading;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** On-demand queries, which Google bills to the project that ran them. */
final class OurAnalysis extends OurCharges {
  private final Reading reading;
  private final Map<Site, Coverage> coverages = new HashMap<>();

  OurAnalysis(Reading reading, YearMonth month) {
    super(month);
    this.reading = reading;
    reading.inventory().spans().stream()
        .filter(span -> span.project() != null)
        .forEach(span -> watch(new Site(span.project(), span.location())));
  }

  @Override
  boolean complete(Cell cell) {
    Coverage coverage = coverages.computeIfAbsent(cell.site(), this::coverage);
    Period day = period.day(cell.day());
    return coverage.extent(day.range(), figures().containsKey(cell)) == Coverage.Extent.COMPLETE
        && !coverage.onlyOwnJobs(day);
  }

  private Coverage coverage(Site site) {
    List<Condition> conditions =
        new ArrayList<>(List.of(new Condition(Dimension.Kind.PROJECT.dimension(), site.project())));
    if (site.location() != null) {
      conditions.add(new Condition(Dimension.Kind.LOCATION.dimension(), site.location()));
    }
    return new Coverage(reading.inventory().spans(), new Filter(period, conditions));
  }

  @Override
  BigDecimal allowance() {
    return dearest(location -> reading.pricing().on(period.from()).onDemand(location, Pricing.TIB));
  }
}
