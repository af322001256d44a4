package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.Location;
import org.jspecify.annotations.Nullable;

/**
 * Where a charge arises.
 *
 * @param project null if unknown, and for capacity, which we compare by location alone
 */
public record ChargeSite(@Nullable String project, @Nullable String location) {
  public String name() {
    return requireNonNullElse(project, "(no project)")
        + (location == null ? "" : " in " + Location.display(location));
  }
}
