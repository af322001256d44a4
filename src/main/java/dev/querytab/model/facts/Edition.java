package dev.querytab.model.facts;

import dev.querytab.model.input.InputException;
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

  public String title() {
    return switch (this) {
      case STANDARD -> "Standard";
      case ENTERPRISE -> "Enterprise";
      case ENTERPRISE_PLUS -> "Enterprise Plus";
    };
  }

  public static Edition parse(String text) {
    String problem = "\"%s\" is not standard, enterprise or enterprise-plus";
    return find(text).orElseThrow(() -> new InputException(problem.formatted(text)));
  }
}
