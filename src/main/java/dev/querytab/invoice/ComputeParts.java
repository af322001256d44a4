package dev.querytab.invoice;

import static java.util.Objects.requireNonNull;

import dev.querytab.ledger.ChargeKind;
import dev.querytab.ledger.Dimension;
import dev.querytab.usage.BillingClass;
import dev.querytab.usage.Cube;
import dev.querytab.usage.Keys;
import dev.querytab.usage.ProfileSums;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Jobs split as Google bills them. */
public final class ComputeParts {
  /** The jobs of one kind of charge in one location. */
  public record Part(ChargeKind kind, String location, ProfileSums sums) {}

  private ComputeParts() {}

  /** Even if its cost is unknown. */
  static boolean paidBySlots(BillingClass billing) {
    return billing.reserved() || (billing.unpriced() && billing.facts().reservation() != null);
  }

  public static List<Part> of(Cube cube, ProfileSums sums) {
    Keys locations = cube.keys(Dimension.Kind.LOCATION.dimension());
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
