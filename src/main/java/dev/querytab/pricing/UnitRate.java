package dev.querytab.pricing;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * What a job pays for each byte billed and each slot millisecond, in {@link Pricing}'s units.
 *
 * @param sku the price that it rests on, or lacks; null if the job is free
 */
public record UnitRate(
    PricingBasis basis, String location, @Nullable Sku sku, long perByte, long perSlotMs) {
  public BigInteger units(long bytesBilled, long slotMs) {
    return BigInteger.valueOf(perByte)
        .multiply(BigInteger.valueOf(bytesBilled))
        .add(BigInteger.valueOf(perSlotMs).multiply(BigInteger.valueOf(slotMs)));
  }
}
