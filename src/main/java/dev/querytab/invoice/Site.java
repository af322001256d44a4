package dev.querytab.invoice;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.ledger.Location;
import org.jspecify.annotations.Nullable;

/**
 * Where a charge arises.
 *
 * @param project null if unknown, and for capacity, which we compare by location alone
 */
public record Site(@Nullable String project, @Nullable String location) {
  public String name() {
    return requireNonNullElse(project, "(no project)")
        + (location == null ? "" : " in " + Location.display(location));
  }
}
