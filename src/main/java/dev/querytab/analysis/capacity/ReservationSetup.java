package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Ints;
import dev.querytab.model.facts.Edition;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.pricing.Sku;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a reservation that could be created.
 *
 * @param maxSlots the baseline included
 * @param years of the commitment that covers the baseline; zero for pay as you go
 * @param fluid whether fluid scaling removes the one-minute minimum
 */
public record ReservationSetup(
    Edition edition, long baseline, long maxSlots, int years, boolean fluid) {
  private static final long MAX_STANDARD_SLOTS = 1600;
  static final long MAX_SLOTS = 1_000_000;

  public ReservationSetup {
    if (baseline < 0
        || baseline % AutoscalerReplay.STEP != 0
        || maxSlots % AutoscalerReplay.STEP != 0
        || maxSlots < Math.max(baseline, AutoscalerReplay.STEP)
        || maxSlots > MAX_SLOTS) {
      throw new InputException(
          "Slots come in steps of 50. The maximum must be from 50 to 1,000,000, and no less than the baseline");
    }
    if (edition == Edition.STANDARD && (baseline > 0 || maxSlots > MAX_STANDARD_SLOTS)) {
      throw new InputException("Standard edition has no baseline, and at most 1,600 slots");
    }
    if (years != 0 && ((years != 1 && years != 3) || baseline == 0)) {
      throw new InputException("A commitment is for 1 or 3 years, and covers a baseline");
    }
  }

  /** Parses what the user entered; null if they entered nothing. */
  public static @Nullable ReservationSetup parse(
      @Nullable String edition,
      @Nullable String baseline,
      @Nullable String maxSlots,
      @Nullable String years,
      boolean fluid) {
    if (maxSlots == null && (edition != null || baseline != null || years != null || fluid)) {
      throw new InputException("A setup of your own needs its maximum slots");
    }
    return maxSlots == null
        ? null
        : new ReservationSetup(
            edition == null ? Edition.ENTERPRISE : Edition.parse(edition),
            parseInt(baseline),
            parseInt(maxSlots),
            parseInt(years),
            fluid);
  }

  private static int parseInt(@Nullable String text) {
    Integer number = text == null ? Integer.valueOf(0) : Ints.tryParse(text.strip());
    if (number == null) {
      throw new InputException("\"" + text + "\" is not a whole number");
    }
    return number;
  }

  static long slotLimit(Edition edition) {
    return edition == Edition.STANDARD ? MAX_STANDARD_SLOTS : MAX_SLOTS;
  }

  String plan() {
    return years == 1 ? "ANNUAL" : "THREE_YEAR";
  }

  Sku baselineSku() {
    return years == 0 ? Sku.slotHour(edition) : requireNonNull(Sku.committed(edition, plan()));
  }

  public String name() {
    return edition.title()
        + (fluid ? ", fluid scaling" : "")
        + (years == 0 ? "" : ", " + years + "-year commitment");
  }

  public String size() {
    return (baseline == 0 ? "No baseline" : "A baseline of " + Formats.count(baseline))
        + ", and at most "
        + Formats.count(maxSlots)
        + " slots";
  }
}
