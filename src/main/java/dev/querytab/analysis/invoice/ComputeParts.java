package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.usage.BillingClass;
import dev.querytab.analysis.usage.Cube;
import dev.querytab.analysis.usage.DimensionIndex;
import dev.querytab.analysis.usage.GroupSums;
import dev.querytab.model.facts.ChargeKind;
import dev.querytab.model.filter.Dimension;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Jobs split as Google bills them. */
public final class ComputeParts {
  /** The jobs of one kind of charge in one location. */
  public record Part(ChargeKind kind, String location, GroupSums sums) {}

  private ComputeParts() {}

  /** Even if its cost is unknown. */
  static boolean paidBySlots(BillingClass billing) {
    return billing.reserved() || (billing.unpriced() && billing.facts().reservation() != null);
  }

  public static List<Part> of(Cube cube, GroupSums sums) {
    DimensionIndex locations = cube.keys(Dimension.Kind.LOCATION.dimension());
    BitSet present = new BitSet();
    IntUnaryOperator partOf =
        profile -> 2 * locations.of(profile) + (paidBySlots(cube.billing(profile)) ? 1 : 0);
    for (int index = 0; index < sums.size(); index++) {
      present.set(partOf.applyAsInt(sums.profile(index)));
    }
    return present.stream()
        .mapToObj(
            part ->
                new Part(
                    part % 2 == 1 ? ChargeKind.CAPACITY : ChargeKind.ANALYSIS,
                    requireNonNull(locations.value(part / 2)),
                    sums.where(profile -> partOf.applyAsInt(profile) == part)))
        .toList();
  }
}
