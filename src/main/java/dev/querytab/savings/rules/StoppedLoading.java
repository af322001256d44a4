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

/** A table that was written regularly, and no longer is. */
final class StoppedLoading implements SavingsRule {
  private static final int MIN_DAYS_WRITTEN = 10;

  /** The pause must be this many times the longest before, so a long weekend does not count. */
  private static final int TIMES_THE_GAP = 3;

  @Override
  public String title() {
    return "Tables that have stopped being loaded";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    LocalDate today = LocalDate.ofInstant(inputs.end(), ZoneOffset.UTC);
    context.seesReads(MIN_DAYS_WRITTEN);
    for (StoredTable table : context.tables()) {
      TableAccess.Writes writes =
          table.isBaseTable() && !inputs.isStreamedInto(table.name())
              ? inputs.access().writes(table.name())
              : null;
      if (writes == null || writes.days() < MIN_DAYS_WRITTEN) {
        continue;
      }
      int idleDays =
          (int) ChronoUnit.DAYS.between(LocalDate.ofInstant(writes.last(), ZoneOffset.UTC), today);
      // A snapshot lags a write by up to a day. A later resize means a writer that we do not see.
      if (idleDays > TIMES_THE_GAP * writes.longestGapDays()
          && !table.resizedWithin(idleDays - 2)
          && context.seesReads(idleDays)) {
        if (inputs.visibility().covers(table)) {
          context.found(describe(context, table, writes, idleDays));
        } else {
          context.couldNotCheck(table.name(), SharedPhrases.NOT_COLLECTED);
        }
      }
    }
  }

  private static FindingBuilder describe(
      RuleContext context, StoredTable table, TableAccess.Writes writes, int idleDays) {
    RuleInputs inputs = context.inputs();
    List<RecurringWork> readers =
        inputs.access().readSince(table.name(), writes.last().plus(Duration.ofDays(2)))
            ? inputs.readers(table.name())
            : List.of();
    BigDecimal reading =
        RecurringWork.monthlySum(
            readers.stream().filter(RecurringWork::recurs).toList(), RecurringWork.ALL);
    BigDecimal money = reading.add(requireNonNullElse(table.cost(), BigDecimal.ZERO));
    return FindingBuilder.aboutTable(
            table.name(),
            SharedPhrases.shortName(table.name())
                + " has not been loaded for "
                + idleDays
                + " days"
                + (readers.isEmpty() ? "" : ", and is still being read"))
        .affecting(readers)
        .watchingNothing()
        // Stale answers matter however little they cost.
        .atStake(!readers.isEmpty() && inputs.isNegligible(money) ? null : money)
        .because(
            "It was written on %s days from %s, last at %s.",
            writes.days(),
            Formats.day(writes.firstDay()),
            inputs.session().settings().formats().time(writes.last()))
        .because(
            readers.isEmpty()
                ? "Nothing has read it since."
                : SharedPhrases.names(readers) + " still read it, and get stale data.")
        .arithmetic(
            "Storing it costs %s a month, and the queries that read it %s. Whether any of that can go depends on why it stopped.",
            context.money(table.cost()), context.money(reading))
        .assuming("No writer in a project that we do not collect has taken over.")
        .fix(
            "If the load broke, mend it and fill in the missing days. If it was retired, retire its readers. A drop is proposed once nothing has read it for "
                + TableAccess.DAYS
                + " days.")
        .risk("Filling in the missing days doubles any rows that did arrive.");
  }
}
