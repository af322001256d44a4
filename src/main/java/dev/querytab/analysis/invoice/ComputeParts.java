package dev.querytab.analysis.invoice;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Grouping;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.filter.Dimension;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Jobs split as Google bills them. */
public final class ComputeParts {
  /** The jobs of one kind of charge in one location. */
  public record Part(ChargeKind kind, String location, Usage usage) {}

  private ComputeParts() {}

  /** Even if its cost is unknown. */
  static boolean paidBySlots(BillingClass billing) {
    return billing.reserved() || (billing.unpriced() && billing.facts().reservation() != null);
  }

  public static List<Part> of(Usage usage) {
    Grouping locations = usage.grouping(Dimension.Kind.LOCATION.dimension());
    Map<Integer, List<JobSums>> parts = new TreeMap<>();
    for (JobSums sums : usage.groups()) {
      parts
          .computeIfAbsent(
              2 * locations.indexOf(sums) + (paidBySlots(sums.billing()) ? 1 : 0),
              part -> new ArrayList<>())
          .add(sums);
    }
    return parts.values().stream()
        .map(
            groups ->
                new Part(
                    paidBySlots(groups.get(0).billing())
                        ? ChargeKind.CAPACITY
                        : ChargeKind.ANALYSIS,
                    groups.get(0).billing().facts().location(),
                    usage.only(groups)))
        .toList();
  }
}
