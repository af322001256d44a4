package dev.querytab.analysis.invoice;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.JobSums;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.model.facts.ChargeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The jobs of one location that Google bills as one kind of charge: analysis or capacity. */
public record ComputePart(ChargeKind kind, String location, Usage usage) {
  public static List<ComputePart> split(Usage usage) {
    Map<Map.Entry<ChargeKind, String>, List<JobSums>> parts = new LinkedHashMap<>();
    for (JobSums sums : usage.groups()) {
      ChargeKind kind = paidBySlots(sums.billing()) ? ChargeKind.CAPACITY : ChargeKind.ANALYSIS;
      String location = sums.billing().facts().location();
      parts.computeIfAbsent(Map.entry(kind, location), key -> new ArrayList<>()).add(sums);
    }
    List<ComputePart> list = new ArrayList<>();
    parts.forEach(
        (key, groups) ->
            list.add(new ComputePart(key.getKey(), key.getValue(), usage.only(groups))));
    return list;
  }

  /** True of a job in a reservation even if its cost is unknown. */
  static boolean paidBySlots(BillingClass billing) {
    return billing.reserved() || (billing.unpriced() && billing.facts().reservation() != null);
  }
}
