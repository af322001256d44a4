package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.facts.Edition;
import dev.querytab.model.format.Formats;
import dev.querytab.model.input.InputException;
import dev.querytab.model.input.TypedNumbers;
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
    checkSlots("baseline", baseline, 0);
    checkSlots("max", maxSlots, AutoscalerReplay.STEP);
    if (maxSlots < baseline) {
      throw InputException.inField(
          "max", "The maximum includes the baseline, so it is at least " + Formats.count(baseline));
    }
    if (edition == Edition.STANDARD && (baseline > 0 || maxSlots > MAX_STANDARD_SLOTS)) {
      throw InputException.inField(
          baseline > 0 ? "baseline" : "max",
          "Standard edition has no baseline, and at most 1,600 slots");
    }
    if (years != 0 && ((years != 1 && years != 3) || baseline == 0)) {
      throw InputException.inField(
          "commit", "A commitment is for 1 or 3 years, and covers a baseline");
    }
  }

  private static void checkSlots(String field, long slots, long least) {
    if (slots < least || slots > MAX_SLOTS) {
      throw InputException.inField(
          field, "Slots come in steps of 50, from " + least + " to " + Formats.count(MAX_SLOTS));
    }
    long below = slots - slots % AutoscalerReplay.STEP;
    if (below != slots) {
      throw InputException.inField(
          field,
          "Slots come in steps of 50: try %s or %s"
              .formatted(Formats.count(below), Formats.count(below + AutoscalerReplay.STEP)));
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
      throw InputException.inField("max", "A setup of your own needs its maximum slots");
    }
    return maxSlots == null
        ? null
        : new ReservationSetup(
            edition == null ? Edition.ENTERPRISE : Edition.parse(edition),
            count("baseline", baseline),
            count("max", maxSlots),
            count("commit", years),
            fluid);
  }

  private static int count(String field, @Nullable String text) {
    try {
      return text == null
          ? 0
          : TypedNumbers.whole(TypedNumbers.without(text, "slots"), 0, (int) MAX_SLOTS);
    } catch (InputException e) {
      throw InputException.inField(field, String.valueOf(e.getMessage()));
    }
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
