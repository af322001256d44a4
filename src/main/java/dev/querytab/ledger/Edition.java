package dev.querytab.ledger;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The BigQuery edition of a reservation. */
public enum Edition {
  STANDARD,
  ENTERPRISE,
  ENTERPRISE_PLUS;

  public static Optional<Edition> find(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replace('-', '_').replace(' ', '_');
    return Arrays.stream(values()).filter(edition -> edition.name().equals(name)).findFirst();
  }
}
