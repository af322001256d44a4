package dev.querytab.analysis.invoice;

import dev.querytab.analysis.spend.Amounts;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Google's figure for some charges against the modelled one.
 *
 * @param google after credits; null if it cannot be put in the user's currency
 * @param modelled null if there is no modelled figure
 * @param reasons what each adds to Google's figure, with no zeros. They sum to the difference, or
 *     without a modelled figure, to Google's.
 * @param unpriced how many jobs (or datasets, or tables) are not in the modelled figure
 * @param unpricedAtMost the most of the unexplained amount that those could account for
 */
public record ChargeComparison(
    @Nullable BigDecimal google,
    @Nullable BigDecimal modelled,
    boolean estimated,
    Map<DifferenceReason, BigDecimal> reasons,
    long unpriced,
    BigDecimal unpricedAtMost) {
  public @Nullable BigDecimal difference() {
    return google == null || modelled == null ? null : google.subtract(modelled);
  }

  public @Nullable BigDecimal of(DifferenceReason reason) {
    return google == null ? null : reasons.getOrDefault(reason, BigDecimal.ZERO);
  }

  /** The modelled figure of the sum is that of the parts that have one. */
  ChargeComparison plus(ChargeComparison other) {
    Map<DifferenceReason, BigDecimal> sum = new EnumMap<>(DifferenceReason.class);
    sum.putAll(reasons);
    other.reasons.forEach((reason, amount) -> sum.merge(reason, amount, BigDecimal::add));
    sum.values().removeIf(amount -> amount.signum() == 0);
    return new ChargeComparison(
        google == null || other.google == null ? null : google.add(other.google),
        Amounts.addKnown(modelled, other.modelled),
        estimated || other.estimated,
        sum,
        unpriced + other.unpriced,
        unpricedAtMost.add(other.unpricedAtMost));
  }

  ChargeComparison withGoogleUnknown() {
    return new ChargeComparison(null, modelled, estimated, Map.of(), unpriced, BigDecimal.ZERO);
  }
}
