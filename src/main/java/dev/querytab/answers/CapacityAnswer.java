package dev.querytab.answers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.answers.Table.Display;
import dev.querytab.capacity.Calibration;
import dev.querytab.capacity.Choice;
import dev.querytab.capacity.Setup;
import dev.querytab.capacity.Statements;
import dev.querytab.capacity.Verdict;
import dev.querytab.capacity.WhatIf;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.ledger.Location;
import dev.querytab.savings.Savings;
import dev.querytab.usage.Reading;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer of "capacity". */
public final class CapacityAnswer {
  private record Line(WhatIf whatIf, Choice choice) {
    <T> @Nullable T of(Function<Setup, T> part) {
      return choice.setup() == null ? null : part.apply(choice.setup());
    }
  }

  private CapacityAnswer() {}

  public static Answer of(Reading reading, Filter filter, @Nullable Setup own) {
    Savings savings = Savings.of(reading);
    List<WhatIf> whatIfs =
        own == null && savings.pending() == null && filter.equals(WhatIf.lastMonth(reading))
            ? savings.whatIfs()
            : WhatIf.all(reading, filter, own, savings.remaining());
    Formats formats = reading.settings().formats();
    Table table =
        new Table.Of<Line>()
            .add("option", "Option", Display.TEXT, line -> line.choice().name())
            .add("monthly_cost", "A month", Display.MONEY, line -> line.choice().monthlyCost())
            .add(
                "monthly_cost_once_fixed",
                whatIfs.stream().anyMatch(WhatIf::hasFixes) ? "Once fixed" : null,
                Display.MONEY,
                line -> line.choice().fixedCost())
            .add(
                "location",
                whatIfs.size() > 1 ? "Location" : null,
                Display.TEXT,
                line -> line.whatIf().location())
            .add(
                "kind",
                null,
                Display.TEXT,
                line -> line.choice().kind().name().toLowerCase(Locale.ROOT))
            .add("edition", null, Display.TEXT, line -> line.of(Setup::edition))
            .add("fluid_scaling", null, Display.TEXT, line -> line.of(Setup::fluid))
            .add("commitment_years", null, Display.COUNT, line -> line.of(Setup::years))
            .add("baseline_slots", "Baseline", Display.TEXT, line -> line.of(Setup::baseline))
            .add("max_slots", "Maximum", Display.TEXT, line -> line.of(Setup::maxSlots))
            .add(
                "mean_wait_seconds",
                null,
                Display.COUNT,
                line -> line.of(setup -> line.choice().meanWaitSeconds()))
            .add(
                "longest_wait_seconds",
                null,
                Display.COUNT,
                line -> line.of(setup -> line.choice().longestWaitSeconds()))
            .add("objection", "But", Display.TEXT, line -> line.choice().objection())
            .add(
                "statements",
                null,
                Display.TEXT,
                line -> Statements.of(line.whatIf(), line.choice()))
            .add(
                "warning",
                null,
                Display.TEXT,
                line -> Statements.warning(line.whatIf(), line.choice()))
            .from(
                whatIfs.stream()
                    .flatMap(
                        whatIf -> whatIf.choices().stream().map(choice -> new Line(whatIf, choice)))
                    .toList());
    List<Calibration> calibrations =
        whatIfs.stream().flatMap(whatIf -> whatIf.calibrations().stream()).toList();
    ObjectNode json = Answer.about(filter, reading);
    json.set("rows", table.json());
    json.set(
        "reservations",
        new Table.Of<Calibration>()
            .add("reservation", null, Display.TEXT, Calibration::reservation)
            .add("hours", null, Display.COUNT, Calibration::hours)
            .add("billed", null, Display.MONEY, Calibration::billed)
            .add("replayed", null, Display.MONEY, Calibration::replayed)
            .add("replayed_fluid", null, Display.MONEY, Calibration::replayedFluid)
            .from(calibrations)
            .json());
    List<String> notes =
        Stream.concat(
                whatIfs.stream().flatMap(whatIf -> notes(whatIf, formats)),
                calibrations.stream()
                    .map(
                        current ->
                            current.reservation()
                                + " was billed "
                                + formats.money(current.billed())
                                + "; our replay of it gives "
                                + formats.money(current.replayed())
                                + ", or "
                                + formats.money(current.replayedFluid())
                                + " with fluid scaling."))
            .distinct()
            .toList();
    return new Answer(
        whatIfs.isEmpty()
            ? "There are no jobs to replay."
            : whatIfs.stream()
                .map(
                    whatIf ->
                        (whatIfs.size() > 1 ? Location.display(whatIf.location()) + ": " : "")
                            + new Verdict(whatIf).headline(formats))
                .collect(Collectors.joining(" ")),
        json,
        table,
        notes);
  }

  private static Stream<String> notes(WhatIf whatIf, Formats formats) {
    boolean commits =
        whatIf.choices().stream()
            .anyMatch(choice -> choice.setup() != null && choice.setup().years() > 0);
    return Stream.concat(
            Stream.concat(
                new Verdict(whatIf).reasons(formats).stream(),
                Stream.of(whatIf.breakEven(formats), commits ? Statements.COMMITMENT : null)),
            whatIf.footing().notes().stream())
        .filter(Objects::nonNull);
  }
}
