package dev.querytab.cli;

import dev.querytab.answers.Answer;
import dev.querytab.answers.CapacityAnswer;
import dev.querytab.capacity.Setup;
import dev.querytab.ledger.Filter;
import dev.querytab.usage.Reading;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "capacity", description = "Replay the workload against on demand and each edition.")
final class CapacityCommand extends ReadingCommand {
  @Option(
      names = "--max-slots",
      paramLabel = "SLOTS",
      description = "Also price a reservation with this maximum, its baseline included.")
  private @Nullable String max;

  @Option(
      names = "--edition",
      paramLabel = "EDITION",
      description = "Its edition (default: enterprise).")
  private @Nullable String edition;

  @Option(names = "--baseline", paramLabel = "SLOTS", description = "Its baseline (default: 0).")
  private @Nullable String baseline;

  @Option(
      names = "--commit",
      paramLabel = "YEARS",
      description = "Commit to that baseline for 1 or 3 years.")
  private @Nullable String years;

  @Option(names = "--fluid", description = "With fluid scaling, which has no one-minute minimum.")
  private boolean fluid;

  @Override
  Answer answer(Reading reading, Filter filter) {
    return CapacityAnswer.of(reading, filter, Setup.parse(edition, baseline, max, years, fluid));
  }
}
