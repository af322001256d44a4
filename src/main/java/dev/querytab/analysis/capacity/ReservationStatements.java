package dev.querytab.analysis.capacity;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.format.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that takes up a choice. What could stop it is checked first, slots that are always billed
 * come once the rest has worked, and the purchase that cannot be undone is left as a comment.
 */
public final class ReservationStatements {
  public static final String COMMITMENT =
      "A commitment cannot be ended or reduced, and is billed for its whole term whether or not it is used. So it comes last, commented out, and is set not to renew.";

  private static final String FLUID_OPTION = "preflight_fluid_autoscaling_reservations";

  private final WhatIf whatIf;
  private final PricingOption choice;
  private final String admin;

  /** The present reservation, where changing it is all that the choice needs. */
  private final CurrentPricing.@Nullable Reservation resized;

  private final String name;

  private ReservationStatements(WhatIf whatIf, PricingOption choice) {
    this.whatIf = whatIf;
    this.choice = choice;
    CurrentPricing present = whatIf.present();
    this.admin = Objects.requireNonNullElse(present.adminProject(), whatIf.projects().get(0));
    List<CurrentPricing.Reservation> existing = present.reservations();
    this.resized =
        choice.setup() != null
                && existing.size() == 1
                && existing.get(0).edition() == choice.setup().edition()
            ? existing.get(0)
            : null;
    this.name =
        resized != null
            ? resized.name()
            : Stream.iterate("main", taken -> taken + "-new")
                .filter(free -> existing.stream().noneMatch(other -> other.name().equals(free)))
                .findFirst()
                .orElseThrow();
  }

  /** Null where there is nothing to run, or {@link #warning} says why not to. */
  public static @Nullable String of(WhatIf whatIf, PricingOption choice) {
    return isChange(whatIf, choice) && obstacle(whatIf, choice) == null
        ? new ReservationStatements(whatIf, choice).script()
        : null;
  }

  /** What to know before running them; null where the choice is no change. */
  public static @Nullable String warning(WhatIf whatIf, PricingOption choice) {
    if (!isChange(whatIf, choice)) {
      return null;
    }
    String obstacle = obstacle(whatIf, choice);
    if (obstacle != null) {
      return obstacle;
    }
    ReservationSetup setup = choice.setup();
    ReservationStatements statements = new ReservationStatements(whatIf, choice);
    return Stream.of(
            statements.unseenUsers(),
            setup != null && setup.years() > 0 ? COMMITMENT : null,
            choice.objection(),
            EditionLimits.lacks(setup == null ? null : setup.edition()),
            "Run them as one script in the project " + statements.admin + ".",
            whatIf.present().adminProject() == null
                ? "That makes it the administration project; to use another, change its name before each region."
                : null)
        .filter(Objects::nonNull)
        .collect(Collectors.joining(" "));
  }

  private static boolean isChange(WhatIf whatIf, PricingOption choice) {
    return choice.setup() != null
        || (choice.kind() == PricingOption.Kind.ON_DEMAND && whatIf.present().edition() != null);
  }

  private static @Nullable String obstacle(WhatIf whatIf, PricingOption choice) {
    if (choice.objection() != null && choice.kind() != PricingOption.Kind.YOURS) {
      return "No statements are given. " + choice.objection();
    }
    return whatIf.projects().isEmpty() || whatIf.projects().contains("")
        ? "No statements are given, since the jobs' project is unknown. Import them again with --project."
        : null;
  }

  private @Nullable String script() {
    ReservationSetup setup = choice.setup();
    List<String> moved = whatIf.projects().stream().filter(this::moves).sorted().toList();
    List<String> lines = new ArrayList<>(guards(moved));
    if (setup != null && resized == null) {
      lines.add(
          "CREATE RESERVATION "
              + path(admin, name)
              + " OPTIONS (edition = '"
              + setup.edition()
              + "', "
              + size(0, setup.maxSlots())
              + ");");
    }
    if (choice.isFluid()) {
      lines.add(
          "ALTER PROJECT "
              + Identifiers.quote(admin)
              + " SET OPTIONS ("
              + Identifiers.quote(region() + "." + FLUID_OPTION)
              + " = ["
              + literal(name)
              + "]);");
    }
    moved.stream().map(this::assignment).forEach(lines::add);
    if (resized == null) {
      lines.addAll(releaseBaselines());
    }
    if (setup != null) {
      lines.addAll(baseline(setup));
    }
    if (lines.isEmpty()) {
      return null;
    }
    String caveat = unseenUsers();
    return (caveat == null ? "" : "-- " + caveat + "\n") + String.join("\n", lines);
  }

  /** Null unless the script takes slots away that others may rely on. */
  private @Nullable String unseenUsers() {
    long kept = resized == null ? 0 : requireNonNull(choice.setup()).baseline();
    long maximum = resized == null ? Long.MAX_VALUE : requireNonNull(choice.setup()).maxSlots();
    CurrentPricing present = whatIf.present();
    return !present.seesOrganization()
            && present.reservations().stream()
                .anyMatch(old -> old.baseline() > kept || old.maxSlots() > maximum)
        ? "Projects that Querytab does not collect may use the slots that this takes from a reservation. Their work is not in these figures, and would cost more or wait longer. Look for them in INFORMATION_SCHEMA.ASSIGNMENTS first."
        : null;
  }

  private boolean moves(String project) {
    boolean reservedNow = whatIf.reservedProjects().contains(project);
    return choice.reserved().contains(project) ? resized == null || !reservedNow : reservedNow;
  }

  private List<String> guards(List<String> moved) {
    List<String> guards = new ArrayList<>();
    if (!moved.isEmpty()) {
      guards.add(
          "ASSERT NOT EXISTS (SELECT 1 FROM "
              + Identifiers.quote(admin)
              + "."
              + Identifiers.quote(region())
              + ".INFORMATION_SCHEMA.ASSIGNMENTS WHERE job_type = 'QUERY' AND assignee_id IN ("
              + moved.stream().map(ReservationStatements::literal).collect(Collectors.joining(", "))
              + "))\n  AS 'A project can have one QUERY assignment. Find its present one in INFORMATION_SCHEMA.ASSIGNMENTS, drop it with DROP ASSIGNMENT, and run this again at once.';");
    }
    if (choice.isFluid()) {
      guards.add(
          "ASSERT @@project_id = "
              + literal(admin)
              + " AND NOT EXISTS (SELECT 1 FROM "
              + Identifiers.quote(region())
              + ".INFORMATION_SCHEMA.PROJECT_OPTIONS WHERE option_name = '"
              + FLUID_OPTION
              + "')\n  AS 'Run this in the administration project. If that has reservations with fluid scaling, add them to the list below, which replaces its own, and remove this check.';");
    }
    return guards;
  }

  private String assignment(String project) {
    return "CREATE ASSIGNMENT "
        + path(
            admin,
            (choice.reserved().contains(project) ? name : "none")
                + "."
                + project.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "-"))
        + " OPTIONS (assignee = "
        + literal("projects/" + project)
        + ", job_type = 'QUERY');";
  }

  /** Or they would be billed beside the new arrangement. */
  private List<String> releaseBaselines() {
    return whatIf.present().reservations().stream()
        .filter(old -> old.baseline() > 0)
        .map(
            old ->
                "-- Its baseline is billed even when idle. Whoever still uses it keeps the same maximum.\n"
                    + resize(old.adminProject(), old.name(), 0, old.maxSlots()))
        .toList();
  }

  private List<String> baseline(ReservationSetup setup) {
    long held = whatIf.present().held().slotsOf(setup.edition());
    boolean buys = setup.years() > 0 && setup.baseline() > held;
    long slots = buys ? held : setup.baseline();
    List<String> lines = new ArrayList<>();
    if (resized != null || slots > 0) {
      lines.add(resize(admin, name, slots, setup.maxSlots()));
    }
    if (buys) {
      lines.add(
          "-- The commitment cannot be undone. Run these two only once the reservation has proved itself.");
      lines.add("-- " + resize(admin, name, setup.baseline(), setup.maxSlots()));
      lines.add(
          "-- CREATE CAPACITY "
              + path(admin, name + "-commitment")
              + " OPTIONS (slot_count = "
              + (setup.baseline() - held)
              + ", edition = '"
              + setup.edition()
              + "', plan = '"
              + setup.plan()
              + "', renewal_plan = 'NONE');");
    }
    return lines;
  }

  private String resize(String project, String reservation, long baseline, long maxSlots) {
    return "ALTER RESERVATION "
        + path(project, reservation)
        + " SET OPTIONS ("
        + size(baseline, maxSlots)
        + ");";
  }

  private static String size(long baseline, long maxSlots) {
    return "slot_capacity = " + baseline + ", autoscale_max_slots = " + (maxSlots - baseline);
  }

  private String path(String project, String rest) {
    return Identifiers.quote(project + "." + region() + "." + rest);
  }

  private String region() {
    return "region-" + whatIf.location();
  }

  /** No id of a project or a reservation has any other character. */
  private static String literal(String id) {
    return "'" + id.replaceAll("[^\\w.:/-]", "") + "'";
  }
}
