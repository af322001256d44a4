package dev.querytab.analysis.invoice;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.model.facts.Location;
import org.jspecify.annotations.Nullable;

/** The place where a charge arises. The project is null if unknown, and in capacity figures. */
public record ChargeLocation(@Nullable String project, @Nullable String location) {
  public String name() {
    return requireNonNullElse(project, "(no project)")
        + (location == null ? "" : " in " + Location.display(location));
  }
}
