package dev.querytab.app.cli;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.app.output.Answer;
import dev.querytab.app.output.FindingsAnswer;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.rules.Finding;
import dev.querytab.savings.rules.RuleResult;
import dev.querytab.savings.tracking.FindingActions;
import dev.querytab.savings.tracking.SavingsReport;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Lists the savings findings. Its subcommands show or mark one. */
@Command(
    name = "findings",
    description = "List what to change, largest saving first.",
    subcommands = {
      FindingsCommand.Show.class,
      FindingsCommand.Ledger.class,
      FindingsCommand.Dismiss.class,
      FindingsCommand.Snooze.class,
      FindingsCommand.Done.class,
      FindingsCommand.Reopen.class
    })
final class FindingsCommand extends ReadingCommand {
  @Override
  void prepare(CostData costData) {
    review(costData);
  }

  @Override
  Answer answer(ReadSession session, Filter filter) {
    Answer answer = FindingsAnswer.of(session, filter);
    if (!output.isTable()) {
      return answer;
    }
    List<String> notes = new ArrayList<>(answer.notes());
    notes.add(0, "For the evidence and the fix: querytab findings show ID");
    for (var gap : SavingsReport.of(session).gaps().entrySet()) {
      List<String> rules = gap.getValue().stream().map(RuleResult::rule).toList();
      notes.add(gap.getKey() + " (" + Formats.some(rules) + ")");
    }
    return new Answer(answer.headline(), answer.json(), answer.table(), notes);
  }

  @Command(name = "ledger", description = "Show what fixes promised, and what they saved.")
  static final class Ledger extends Subcommand {
    @Mixin private OutputOptions output;

    @Override
    public Integer call() {
      return reading(
          costData -> {
            review(costData);
            return output.print(costData, FindingsAnswer::ledger);
          });
    }
  }

  /** A command about one finding. */
  abstract static class FindingSubcommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "As querytab findings lists it.")
    private String id = "";

    /** Returns the lines to print. */
    abstract List<String> run(CostData costData, String id);

    @Override
    public Integer call() {
      return reading(
          costData -> {
            run(costData, id).forEach(invocation()::println);
            return OK;
          });
    }
  }

  @Command(name = "show", description = "Show a finding's evidence, arithmetic and fix.")
  static final class Show extends FindingSubcommand {
    @Override
    List<String> run(CostData costData, String id) {
      review(costData);
      SavingsReport savings = costData.read(SavingsReport::of);
      Formats formats = settings().formats();
      Finding finding = savings.finding(id).orElseThrow(() -> FindingActions.noSuchFinding(id));
      return FindingsAnswer.describe(finding, savings.overlap(finding.id(), formats), formats);
    }
  }

  @Command(name = "dismiss", description = "Take a finding off the list for good.")
  static final class Dismiss extends FindingSubcommand {
    @Option(
        names = "--reason",
        paramLabel = "TEXT",
        required = true,
        description = "Why, for whoever wonders later.")
    private String reason = "";

    @Override
    List<String> run(CostData costData, String id) {
      new FindingActions(costData).dismiss(id, reason);
      return List.of(id + " is dismissed.");
    }
  }

  @Command(name = "snooze", description = "Take a finding off the list for a while.")
  static final class Snooze extends FindingSubcommand {
    @Option(names = "--days", paramLabel = "DAYS", description = "For how long (default: 30).")
    private int days = 30;

    @Override
    List<String> run(CostData costData, String id) {
      new FindingActions(costData).snooze(id, days);
      return List.of(id + " is snoozed for " + Formats.count(days, "day") + ".");
    }
  }

  @Command(
      name = "done",
      description = "Mark a finding as fixed, and start measuring what that saves.")
  static final class Done extends FindingSubcommand {
    @Override
    List<String> run(CostData costData, String id) {
      new FindingActions(costData).done(id);
      return List.of(id + " is marked done. querytab findings ledger will show what it saves.");
    }
  }

  @Command(name = "reopen", description = "Undo a dismissal, a snooze or a fix.")
  static final class Reopen extends FindingSubcommand {
    @Override
    List<String> run(CostData costData, String id) {
      new FindingActions(costData).reopen(id);
      return List.of(id + " is open.");
    }
  }
}
