package dev.querytab.capacity;

import dev.querytab.ledger.Identifiers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL that takes up a choice. */
public final class Statements {
  public static final String CAUTION =
      "Run them in the administration project. A project can have one QUERY assignment, so drop any that it has first, and drop a reservation that is left empty, since its baseline is billed regardless. The fluid-scaling option replaces the project's whole list.";

  private static final String NAME = "main";

  private Statements() {}

  /** Null where there is nothing to run. */
  public static @Nullable String of(WhatIf whatIf, Choice choice) {
    String admin =
        whatIf.calibrations().stream()
            .map(current -> current.pool().adminProject())
            .findFirst()
            .orElse("ADMIN_PROJECT");
    String region = admin + ".region-" + whatIf.location() + ".";
    Setup setup = choice.setup();
    List<String> lines = new ArrayList<>();
    if (setup != null) {
      long toBuy = setup.baseline() - whatIf.present().held().slotsOf(setup.edition());
      if (setup.years() > 0 && toBuy > 0) {
        lines.add(
            "CREATE CAPACITY "
                + Identifiers.quote(region + "commitment")
                + " OPTIONS (slot_count = "
                + toBuy
                + ", edition = '"
                + setup.edition()
                + "', plan = '"
                + setup.plan()
                + "');");
      }
      lines.add(
          "CREATE RESERVATION "
              + Identifiers.quote(region + NAME)
              + " OPTIONS (edition = '"
              + setup.edition()
              + "', slot_capacity = "
              + setup.baseline()
              + ", autoscale_max_slots = "
              + (setup.maxSlots() - setup.baseline())
              + ");");
      if (setup.fluid()) {
        lines.add(
            "ALTER PROJECT "
                + Identifiers.quote(admin)
                + " SET OPTIONS ("
                + Identifiers.quote(
                    "region-" + whatIf.location() + ".preflight_fluid_autoscaling_reservations")
                + " = ['"
                + NAME
                + "']);");
      }
    }
    for (String project : whatIf.projects().stream().sorted().toList()) {
      boolean reserved = choice.reserved().contains(project);
      if (reserved || whatIf.present().edition() != null) {

        String id = project.isEmpty() ? "PROJECT" : project;
        lines.add(
            "CREATE ASSIGNMENT "
                + Identifiers.quote(
                    region + (reserved ? NAME : "none") + "." + id.replaceAll("[^A-Za-z0-9]", "-"))
                + " OPTIONS (assignee = 'projects/"
                + id.replaceAll("[^\\w.:-]", "")
                + "', job_type = 'QUERY');");
      }
    }
    return lines.isEmpty() ? null : String.join("\n", lines);
  }
}
