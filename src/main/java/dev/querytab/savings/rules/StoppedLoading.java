package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.StoredTable;
import dev.querytab.savings.evidence.TableAccess;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.mapper.Nested;

/** A table that was written regularly, and no longer is. */
final class StoppedLoading implements SavingsRule {
  private static final int MIN_DAYS_WRITTEN = 10;

  /** The pause must be this many times the longest before, so a long weekend does not count. */
  private static final int TIMES_THE_GAP = 3;

  private record Stopped(@Nested TableAccess.Writes writes, int idleDays, boolean stillRead) {}

  @Override
  public String title() {
    return "Tables that have stopped being loaded";
  }

  @Override
  public void check(RuleContext context) {
    RuleInputs inputs = context.inputs();
    LocalDate today = LocalDate.ofInstant(inputs.end(), ZoneOffset.UTC);
    context.seesReads(MIN_DAYS_WRITTEN);
    if (!context.hasTables()) {
      return;
    }
    inputs
        .access()
        .query("savings/rules/stopped-loading")
        .bind("today", today)
        .bind("minDays", MIN_DAYS_WRITTEN)
        .bind("timesTheGap", TIMES_THE_GAP)
        .mapTo(Stopped.class)
        .useIterator(
            rows -> Iterators.partition(rows, 1000).forEachRemaining(it -> examine(context, it)));
  }

  private static void examine(RuleContext context, List<Stopped> batch) {
    RuleInputs inputs = context.inputs();
    List<String> names = Lists.transform(batch, stopped -> stopped.writes().tableName());
    inputs.tables().expect(names);
    inputs.unexamined().expect(names);
    for (Stopped stopped : batch) {
      if (context.seesReads(stopped.idleDays())) {
        StoredTable table = requireNonNull(inputs.table(stopped.writes().tableName()));
        if (inputs.visibility().covers(table)) {
          context.found(describe(context, table, stopped));
        } else {
          context.couldNotCheck(table.name(), SharedPhrases.NOT_COLLECTED);
        }
      }
    }
  }

  private static FindingBuilder describe(RuleContext context, StoredTable table, Stopped stopped) {
    RuleInputs inputs = context.inputs();
    TableAccess.Writes writes = stopped.writes();
    List<RecurringWork> readers = stopped.stillRead() ? inputs.readers(table.name()) : List.of();
    long others = stopped.stillRead() ? inputs.unexamined().of(table.name()).readers() : 0;
    List<String> names = new ArrayList<>();
    if (!readers.isEmpty()) {
      names.add(SharedPhrases.names(readers));
    }
    if (others > 0) {
      names.add(Formats.count(others, "small query"));
    }
    boolean read = !names.isEmpty();
    BigDecimal reading =
        RecurringWork.monthlySum(
            readers.stream().filter(RecurringWork::recurs).toList(), RecurringWork.ALL);
    BigDecimal money = reading.add(requireNonNullElse(table.cost(), BigDecimal.ZERO));
    return FindingBuilder.aboutTable(
            table.name(),
            SharedPhrases.shortName(table.name())
                + " has not been loaded for "
                + stopped.idleDays()
                + " days"
                + (read ? ", and is still being read" : ""))
        .affecting(readers)
        .watchingNothing()
        .restingOn(Premise.unwritten(table.name()))
        // Stale answers matter however little they cost.
        .atStake(read && inputs.isNegligible(money) ? null : money)
        .because(
            "It was written on %s days from %s, last at %s.",
            writes.days(),
            Formats.day(writes.firstDay()),
            inputs.session().settings().formats().time(writes.last()))
        .because(
            read
                ? String.join(" and ", names) + " still read it, and get stale data."
                : "Nothing has read it since.")
        .arithmetic(
            "Storing it costs %s a month, and the queries that read it %s. Whether any of that can go depends on why it stopped.",
            context.money(table.cost()), context.money(reading))
        .assuming("No writer in a project that we do not collect has taken over.")
        .fix(
            "If the load broke, fix it and fill in the missing days. If it was retired, retire its readers. A drop is proposed once nothing has read it for "
                + TableAccess.DAYS
                + " days.")
        .risk("Filling in the missing days doubles any rows that did arrive.");
  }
}
