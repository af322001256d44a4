package dev.querytab.model.facts;

import com.google.common.base.CaseFormat;
import java.util.Locale;

/** The parts of a BigQuery bill. */
public enum ChargeKind {
  ANALYSIS,
  CAPACITY,
  STORAGE,
  STREAMING,
  OTHER;

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());
  }
}
