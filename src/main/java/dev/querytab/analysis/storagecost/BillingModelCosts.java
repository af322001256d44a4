package dev.querytab.analysis.storagecost;

import dev.querytab.model.facts.BillingModel;
import dev.querytab.model.facts.StoredBytes;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A month's cost under each billing model; null where bytes or prices are missing. */
public record BillingModelCosts(@Nullable BigDecimal logical, @Nullable BigDecimal physical) {
  static final BillingModelCosts UNKNOWN = new BillingModelCosts(null, null);

  public static BillingModelCosts of(Pricing pricing, String location, StoredBytes bytes) {
    return new BillingModelCosts(
        pricing.monthly(BillingModel.LOGICAL, location, bytes),
        pricing.monthly(BillingModel.PHYSICAL, location, bytes));
  }

  public @Nullable BigDecimal under(@Nullable BillingModel model) {
    return model == null ? null : model == BillingModel.LOGICAL ? logical : physical;
  }

  /** Logical less physical: what physical billing saves, or if negative, adds. */
  public @Nullable BigDecimal saving() {
    return logical == null || physical == null ? null : logical.subtract(physical);
  }

  /** What leaving this model would save. */
  public @Nullable BigDecimal savingFrom(BillingModel model) {
    BigDecimal saving = saving();
    return saving == null || model == BillingModel.LOGICAL ? saving : saving.negate();
  }
}
