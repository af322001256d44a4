package dev.querytab.savings.tracking;

import dev.querytab.model.format.Json;
import dev.querytab.pricing.BillingTerms;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.WatchedSpend;
import java.math.BigDecimal;
import java.math.MathContext;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a finding, to tell later whether it was fixed.
 *
 * @param listUsd the monthly saving before any discount or conversion; null if none was estimated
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
        finding.meter());
  }

  public @Nullable BigDecimal amount(BillingTerms terms) {
    return listUsd == null ? null : terms.apply(listUsd);
  }

  boolean isMetered() {
    return !meter.keys().isEmpty();
  }

  String json() {
    return Json.compact(this);
  }

  static FindingSnapshot parse(String json) {
    return Json.read(json, FindingSnapshot.class);
  }
}
