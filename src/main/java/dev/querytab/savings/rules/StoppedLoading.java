package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNullElse;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;

/** A table that was written regularly, and no longer is. */
final class StoppedLoading implements SavingsRule {
  private static final int LEAST_DAYS_WRITTEN = 10;

  /** Longer than any gap before by this factor, so that a long weekend does not count. */
  private static final int TIMES_THE_GAP = 3;

  @Override
  public String title() {
    return "Tables that have stopped being loaded";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    LocalDate today = LocalDate.ofInstant(inputs.end(), ZoneOffset.UTC);
    context.seesReads(LEAST_DAYS_WRITTEN);
    for (StoredTable table : context.tables()) {
      TableAccess.Writes writes =
          table.isPlain() && !inputs.isStreamedInto(table.name())
              ? inputs.access().writes(table.name())
              : null;
      if (writes == null || writes.days().size() < LEAST_DAYS_WRITTEN) {
        continue;
      }
      List<LocalDate> days = writes.days();
      long longestGap =
          IntStream.range(1, days.size())
              .mapToLong(index -> ChronoUnit.DAYS.between(days.get(index - 1), days.get(index)))
              .max()
              .orElseThrow();
      int silence = (int) ChronoUnit.DAYS.between(days.get(days.size() - 1), today);
      // A snapshot lags the write by up to a day. A later change of size is a writer that we do not
      // see.
      if (silence > TIMES_THE_GAP * longestGap
          && !table.resizedWithin(silence - 2)
          && context.seesReads(silence)) {
        if (inputs.visibility().covers(table)) {
          context.found(draft(context, table, writes, silence));
        } else {
          context.couldNotCheck(table.name(), SharedPhrases.NOT_COLLECTED);
        }
      }
    }
  }

  private static FindingBuilder draft(
      RuleContext context, StoredTable table, TableAccess.Writes writes, int silence) {
    RuleInputs inputs = context.inputs();
    List<RecurringWork> readers =
        inputs.access().readSince(table.name(), writes.last().plus(Duration.ofDays(2)))
            ? inputs.readers(table.name())
            : List.of();
    BigDecimal reading =
        RuleContext.monthly(
            readers.stream().filter(work -> work.runRate().recurring()).toList(),
            RecurringWork.ALL);
    BigDecimal money = reading.add(requireNonNullElse(table.cost(), BigDecimal.ZERO));
    return FindingBuilder.aboutTable(
            table.name(),
            SharedPhrases.brief(table.name())
                + " has not been loaded for "
                + silence
                + " days"
                + (readers.isEmpty() ? "" : ", and is still being read"))
        .touching(readers)
        .metered(WatchedSpend.NONE)
        // Stale answers matter however little they cost.
        .atStake(!readers.isEmpty() && money.compareTo(inputs.floor()) < 0 ? null : money)
        .because(
            "It was written on "
                + writes.days().size()
                + " days from "
                + Formats.day(writes.days().get(0))
                + ", last at "
                + inputs.session().settings().formats().time(writes.last())
                + ".")
        .because(
            readers.isEmpty()
                ? "Nothing has read it since."
                : SharedPhrases.names(readers) + " still read it, and get stale data.")
        .sum(
            "Storing it costs "
                + context.money(table.cost())
                + " a month, and the queries that read it "
                + context.money(reading)
                + ". Whether any of that can go depends on why it stopped.")
        .assuming("No writer in a project that we do not collect has taken over.")
        .fix(
            "If the load broke, mend it and fill in the missing days. If it was retired, retire its readers. A drop is proposed once nothing has read it for "
                + TableAccess.DAYS
                + " days.",
            null)
        .risk("Filling in the missing days doubles any rows that did arrive.");
  }
}
