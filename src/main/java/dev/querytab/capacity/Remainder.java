package dev.querytab.capacity;

import dev.querytab.usage.Profile;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * What the other findings leave of each profile's work.
 *
 * @param share left by the findings that have an estimate
 * @param unsized whether a finding without one may remove any part of it
 */
public record Remainder(ToDoubleFunction<Profile> share, Predicate<Profile> unsized) {
  public static final Remainder ALL = new Remainder(profile -> 1, profile -> false);

  double leastShare(Profile profile) {
    return unsized.test(profile) ? 0 : share.applyAsDouble(profile);
  }
}
