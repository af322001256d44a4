package dev.querytab.pricing;

import dev.querytab.model.facts.Edition;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The things that have a list price, each in US dollars. */
public enum Sku {
  ON_DEMAND_PER_TIB,
  ACTIVE_LOGICAL_PER_GIB_MONTH,
  LONG_TERM_LOGICAL_PER_GIB_MONTH,
  ACTIVE_PHYSICAL_PER_GIB_MONTH,
  LONG_TERM_PHYSICAL_PER_GIB_MONTH,
  STANDARD_PER_SLOT_HOUR,
  ENTERPRISE_PER_SLOT_HOUR,
  ENTERPRISE_PLUS_PER_SLOT_HOUR,
  STREAMING_PER_200_MIB,
  STORAGE_WRITE_PER_GIB,
  ENTERPRISE_ONE_YEAR_PER_SLOT_HOUR,
  ENTERPRISE_THREE_YEAR_PER_SLOT_HOUR,
  ENTERPRISE_PLUS_ONE_YEAR_PER_SLOT_HOUR,
  ENTERPRISE_PLUS_THREE_YEAR_PER_SLOT_HOUR;

  /** Its column in the price file, and its name in the config. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The setting that gives it a price. */
  public String setting(String location) {
    return "pricing.locations." + location + "." + key();
  }

  /** For a plan as Google names it. Null for plans from before editions, and for Standard. */
  public static @Nullable Sku committed(Edition edition, String plan) {
    boolean year = plan.equals("ANNUAL");
    if (edition == Edition.STANDARD || !(year || plan.equals("THREE_YEAR"))) {
      return null;
    }
    if (edition == Edition.ENTERPRISE) {
      return year ? ENTERPRISE_ONE_YEAR_PER_SLOT_HOUR : ENTERPRISE_THREE_YEAR_PER_SLOT_HOUR;
    }
    return year ? ENTERPRISE_PLUS_ONE_YEAR_PER_SLOT_HOUR : ENTERPRISE_PLUS_THREE_YEAR_PER_SLOT_HOUR;
  }

  public static Sku slotHour(Edition edition) {
    return switch (edition) {
      case STANDARD -> STANDARD_PER_SLOT_HOUR;
      case ENTERPRISE -> ENTERPRISE_PER_SLOT_HOUR;
      case ENTERPRISE_PLUS -> ENTERPRISE_PLUS_PER_SLOT_HOUR;
    };
  }
}
