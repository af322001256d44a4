package dev.querytab.analysis.invoice;

import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Google's figure against ours.
 *
 * @param google after credits; null if it cannot be put in our currency
 * @param ours null if we have no figure
 * @param reasons what each adds to Google's figure over ours, with no zeros. They sum to the
 *     difference, or where ours is unknown, to Google's figure.
 * @param unpriced how many jobs (for storage, datasets; for streaming, tables) are not in ours
 * @param unpricedAtMost the most of the unexplained amount that those could be
 */
public record ChargeComparison(
    @Nullable BigDecimal google,
    @Nullable BigDecimal ours,
    boolean estimated,
    Map<DifferenceReason, BigDecimal> reasons,
    long unpriced,
    BigDecimal unpricedAtMost) {
  public @Nullable BigDecimal difference() {
    return google == null || ours == null ? null : google.subtract(ours);
  }

  public @Nullable BigDecimal of(DifferenceReason reason) {
    return google == null ? null : reasons.getOrDefault(reason, BigDecimal.ZERO);
  }

  /** Ours is then the sum of the parts that we know. */
  ChargeComparison plus(ChargeComparison other) {
    Map<DifferenceReason, BigDecimal> sum = new EnumMap<>(DifferenceReason.class);
    Stream.of(reasons, other.reasons)
        .forEach(
            part -> part.forEach((reason, amount) -> sum.merge(reason, amount, BigDecimal::add)));
    sum.values().removeIf(amount -> amount.signum() == 0);
    return new ChargeComparison(
        google == null || other.google == null ? null : google.add(other.google),
        ours == null ? other.ours : other.ours == null ? ours : ours.add(other.ours),
        estimated || other.estimated,
        sum,
        unpriced + other.unpriced,
        unpricedAtMost.add(other.unpricedAtMost));
  }
}
