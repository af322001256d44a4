package dev.querytab.model.facts;

import dev.querytab.model.input.InputException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** BigQuery locations, in the one spelling we store: lower case, without "region-". */
public final class Location {
  public static final String DEFAULT = "us";

  private static final Pattern NAME = Pattern.compile("us|eu|[a-z]+(-[a-z0-9]+){1,4}");

  private Location() {}

  public static Optional<String> find(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    String name = lower.startsWith("region-") ? lower.substring("region-".length()) : lower;
    return NAME.matcher(name).matches() ? Optional.of(name) : Optional.empty();
  }

  /** Cloud Billing calls the EU multi-region "europe". */
  public static Optional<String> findInBilling(String text) {
    return find(text.equalsIgnoreCase("europe") ? "eu" : text);
  }

  public static String parse(String text) {
    String problem = "\"%s\" is not a BigQuery location, such as US, EU or europe-west2";
    return find(text).orElseThrow(() -> new InputException(problem.formatted(text)));
  }

  /** A location as Google writes it: the two multi-regions are in capitals. */
  public static String display(String name) {
    return name.contains("-") ? name : name.toUpperCase(Locale.ROOT);
  }
}
