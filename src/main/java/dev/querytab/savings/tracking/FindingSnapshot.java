package dev.querytab.savings.tracking;

import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.WatchedSpend;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * What is stored of a finding, to measure its fix later. It is stored as JSON, so its components
 * cannot be renamed.
 *
 * @param listUsd the monthly saving before any discount or conversion; null if none was estimated
 * @param slotTime whether any of the saving is slot time in a reservation
 */
public record FindingSnapshot(
    String rule, String title, @Nullable BigDecimal listUsd, boolean slotTime, WatchedSpend meter) {

  static FindingSnapshot of(Finding finding, BillingTerms terms) {
    BigDecimal saving = finding.saving();
    BigDecimal perUsd = terms.apply(BigDecimal.ONE);
    return new FindingSnapshot(
        finding.rule(),
        finding.title(),
        saving == null || perUsd.signum() == 0
            ? null
            : saving.divide(perUsd, MathContext.DECIMAL128),
        finding.savesSlotTime(),
        finding.watched());
  }

  boolean isMeasurable() {
    return !meter.keys().isEmpty();
  }
}
