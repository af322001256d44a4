package dev.querytab.analysis.invoice;

import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.model.filter.Condition;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.time.Period;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.HashMap;
import java.util.Map;

/** On-demand queries, which Google bills to the project that ran them. */
final class ModelledAnalysis extends ModelledCharges {
  private final Map<ChargeLocation, Coverage> coverages = new HashMap<>();

  ModelledAnalysis(ReadSession session, YearMonth month) {
    super(session, month);
    session.summary().collectedRanges().stream()
        .filter(collected -> collected.project() != null)
        .forEach(
            collected -> addPlace(new ChargeLocation(collected.project(), collected.location())));
  }

  @Override
  boolean isComplete(PlaceDay placeDay) {
    Coverage coverage = coverages.computeIfAbsent(placeDay.place(), this::coverage);
    Period day = period.day(placeDay.day());
    return coverage.extent(day.range(), figures().containsKey(placeDay)) == Coverage.Extent.COMPLETE
        && !coverage.onlyOwnJobs(day);
  }

  private Coverage coverage(ChargeLocation place) {
    return jobCoverage(
        place.location(), new Condition(Dimension.Kind.PROJECT.dimension(), place.project()));
  }

  @Override
  BigDecimal allowance() {
    return highest(location -> session.pricing().on(period.from()).onDemand(location, Pricing.TIB));
  }
}
