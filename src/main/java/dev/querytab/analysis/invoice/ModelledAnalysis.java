package dev.querytab.analysis.invoice;

import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** On-demand queries, which Google bills to the project that ran them. */
final class ModelledAnalysis extends ModelledCharges {
  private final ReadSession session;
  private final Map<ChargeSite, Coverage> coverages = new HashMap<>();

  ModelledAnalysis(ReadSession session, YearMonth month) {
    super(month);
    this.session = session;
    session.summary().spans().stream()
        .filter(span -> span.project() != null)
        .forEach(span -> watch(new ChargeSite(span.project(), span.location())));
  }

  @Override
  boolean complete(Cell cell) {
    Coverage coverage = coverages.computeIfAbsent(cell.site(), this::coverage);
    Period day = period.day(cell.day());
    return coverage.extent(day.range(), figures().containsKey(cell)) == Coverage.Extent.COMPLETE
        && !coverage.onlyOwnJobs(day);
  }

  private Coverage coverage(ChargeSite site) {
    List<Condition> conditions =
        new ArrayList<>(List.of(new Condition(Dimension.Kind.PROJECT.dimension(), site.project())));
    if (site.location() != null) {
      conditions.add(new Condition(Dimension.Kind.LOCATION.dimension(), site.location()));
    }
    return new Coverage(session.summary().spans(), new Filter(period, conditions));
  }

  @Override
  BigDecimal allowance() {
    return dearest(location -> session.pricing().on(period.from()).onDemand(location, Pricing.TIB));
  }
}
