package dev.querytab.analysis.capacity;

import com.google.common.base.Strings;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.StoreSummary;
import dev.querytab.model.filter.Dimension;
import dev.querytab.model.filter.Filter;
import dev.querytab.pricing.BillingFacts;
import dev.querytab.pricing.Certainty;
import dev.querytab.pricing.Pricing;
import dev.querytab.pricing.PricingBasis;
import dev.querytab.pricing.UnitRate;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What some projects' jobs used, and what they would cost on demand.
 *
 * @param slotMsSeconds each job's slot time multiplied by how long it ran
 * @param unpricedSlotMs of the jobs that have no on-demand price
 * @param unplacedCost on demand, of the jobs that have no slot time or no start
 * @param trainingCost on demand, of model training, which is an upper bound
 * @param nonQuerySlotMs of loads and background jobs, which have assignments of their own
 */
record ProjectLoad(
    List<String> projects,
    BigDecimal onDemand,
    long bytes,
    long slotMs,
    double slotMsSeconds,
    long unpricedSlotMs,
    double unplacedCost,
    double trainingCost,
    long reservedSlotMs,
    long nonQuerySlotMs) {
  static final ProjectLoad NONE =
      new ProjectLoad(List.of(), BigDecimal.ZERO, 0, 0, 0, 0, 0, 0, 0, 0);

  /** One for each project, those that gain most from slots first. */
  static List<ProjectLoad> read(ReplayedJobs sample, Filter filter) {
    ReadSession session = sample.session();
    StoreSummary summary = session.storedInventory();
    Map<String, ProjectLoad> loads = new TreeMap<>();
    sample.stage(List.of(), "");
    session
        .query("analysis/capacity/projects")
        .map(
            (row, context) ->
                of(
                    row,
                    summary.billingClass(row.getInt("billing_class")).facts(),
                    session.pricing()))
        .filter(
            load ->
                filter.allows(Dimension.Kind.PROJECT, Strings.emptyToNull(load.projects.get(0))))
        .forEach(load -> loads.merge(load.projects.get(0), load, ProjectLoad::plus));
    return loads.values().stream()
        .sorted(
            Comparator.comparingDouble(
                load -> -load.onDemand.doubleValue() / Math.max(1, load.slotMs)))
        .toList();
  }

  private static ProjectLoad of(ResultSet row, BillingFacts facts, Pricing pricing)
      throws SQLException {
    UnitRate rate = pricing.rate(facts.onDemand());
    long bytes = rate.perByte() == 0 ? 0 : row.getLong("bytes_billed");
    long slotMs = row.getLong("slot_ms");
    BigDecimal cost = pricing.money(rate.units(bytes, 0));
    return new ProjectLoad(
        List.of(row.getString("project")),
        cost,
        bytes,
        slotMs,
        row.getDouble("slot_ms_seconds"),
        rate.basis().certainty() == Certainty.UNKNOWN ? slotMs : 0,
        cost.doubleValue()
            * (!Boolean.TRUE.equals(facts.anySlots())
                ? 1
                : (double) row.getLong("untimed_slot_ms") / Math.max(1, slotMs)),
        rate.basis() == PricingBasis.MODEL_TRAINING ? cost.doubleValue() : 0,
        facts.reservation() == null ? 0 : slotMs,
        facts.jobType() == null || facts.jobType().equals("QUERY") ? 0 : slotMs);
  }

  static ProjectLoad sum(Collection<ProjectLoad> loads) {
    return loads.stream().reduce(NONE, ProjectLoad::plus);
  }

  static ProjectLoad sumWithout(Collection<ProjectLoad> loads, List<String> leftOut) {
    return sum(loads.stream().filter(load -> !leftOut.contains(load.projects.get(0))).toList());
  }

  ProjectLoad plus(ProjectLoad other) {
    return new ProjectLoad(
        Stream.concat(projects.stream(), other.projects.stream()).distinct().toList(),
        onDemand.add(other.onDemand),
        bytes + other.bytes,
        slotMs + other.slotMs,
        slotMsSeconds + other.slotMsSeconds,
        unpricedSlotMs + other.unpricedSlotMs,
        unplacedCost + other.unplacedCost,
        trainingCost + other.trainingCost,
        reservedSlotMs + other.reservedSlotMs,
        nonQuerySlotMs + other.nonQuerySlotMs);
  }

  /** Weighted by slot time, and never under a second, which is the replay's step. */
  double meanRunSeconds() {
    return Math.max(1, slotMsSeconds / Math.max(1, slotMs));
  }

  double nonQueryShare() {
    return (double) nonQuerySlotMs / Math.max(1, slotMs);
  }

  double unpricedShare() {
    return (double) unpricedSlotMs / Math.max(1, slotMs);
  }

  double unplacedShare() {
    return onDemand.signum() == 0 ? 0 : unplacedCost / onDemand.doubleValue();
  }
}
