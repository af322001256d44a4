package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.TableAccess;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Work that writes what nobody reads, followed back through the tables that only feed it. */
final class UnreadPipeline implements SavingsRule {
  /** Long enough for a monthly report to have come round. */
  private static final int DAYS = 35;

  @Override
  public String title() {
    return "Pipelines that write what nobody reads";
  }

  @Override
  public void check(RuleContext context) {
    if (!context.seesReads(DAYS)) {
      return;
    }
    RuleInputs inputs = context.inputs();
    inputs.gapsInWork().forEach(context::couldNotCheck);
    Set<String> dead = deadTables(inputs);
    while (!dead.isEmpty()) {
      Set<String> chain = takeChain(inputs, dead);
      List<RecurringWork> writers =
          chain.stream()
              .flatMap(table -> inputs.writers(table).stream())
              .distinct()
              .filter(work -> work.runRate().recurring() && chain.containsAll(work.tablesWritten()))
              .toList();
      if (!writers.isEmpty()) {
        context.found(draft(context, chain, writers));
      }
    }
  }

  /**
   * Starts from every table that has long been written, and strikes out each with a reader that
   * matters.
   */
  private static Set<String> deadTables(RuleInputs inputs) {
    TableAccess access = inputs.access();
    LocalDate longAgo = LocalDate.ofInstant(inputs.daysAgo(DAYS - 7), ZoneOffset.UTC);
    Set<String> dead =
        access.written().stream()
            .filter(
                table ->
                    !table.contains("__dbt_")
                        && !inputs.writers(table).isEmpty()
                        && inputs.visibility().coversProjectOf(table)
                        && !requireNonNull(access.writes(table)).days().get(0).isAfter(longAgo))
            // A model is used by ML.PREDICT, and a materialized view unasked; neither need show as
            // a read.
            .filter(
                table ->
                    inputs.writers(table).stream()
                        .noneMatch(
                            work ->
                                work.is("CREATE_MODEL")
                                    || work.groups().anyMatch(JobGroup::isViewRefresh)))
            .collect(Collectors.toCollection(TreeSet::new));
    boolean changed = true;
    while (changed) {
      changed =
          dead.removeIf(
              table ->
                  access.reads(table).stream()
                      .anyMatch(read -> read.into() == null || !dead.contains(read.into())));
    }
    return dead;
  }

  /** Removes one table from the set, with all that feed it or are fed by it. */
  private static Set<String> takeChain(RuleInputs inputs, Set<String> dead) {
    Set<String> chain = new TreeSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(dead.iterator().next()));
    while (!waiting.isEmpty()) {
      String table = waiting.remove();
      if (dead.remove(table)) {
        chain.add(table);
        inputs.access().reads(table).stream()
            .map(TableAccess.Read::into)
            .filter(Objects::nonNull)
            .forEach(waiting::add);
        inputs.writers(table).forEach(work -> waiting.addAll(work.tablesRead()));
      }
    }
    return chain;
  }

  private static FindingBuilder draft(
      RuleContext context, Set<String> chain, List<RecurringWork> writers) {
    RuleInputs inputs = context.inputs();
    List<String> ends =
        chain.stream()
            .filter(
                table ->
                    inputs.access().reads(table).stream()
                        .allMatch(read -> table.equals(read.into())))
            .toList();
    String last = ends.isEmpty() ? chain.iterator().next() : ends.get(0);
    List<String> feeders =
        chain.stream().filter(table -> !ends.contains(table)).map(SharedPhrases::brief).toList();
    FindingBuilder draft =
        FindingBuilder.aboutTable(
                last, "Pause what builds " + SharedPhrases.brief(last) + ", which no query reads")
            .onTables(chain)
            .touching(writers)
            .atStake(RuleContext.monthly(writers, RecurringWork.ALL))
            .assuming(inputs.visibility().limits(DAYS))
            .fix(
                "Pause, and do not yet delete, "
                    + SharedPhrases.names(writers)
                    + ". Leave the tables for "
                    + SharedPhrases.UNDO_DAYS
                    + " days, and see who asks.",
                null)
            .risk(
                "A reader that we cannot see gets stale data and no error. Tables that are kept for audit or for a rainy day look just like this.");
    if (!ends.isEmpty()) {
      draft.because(
          "No job but its own writer read "
              + Formats.some(ends.stream().map(SharedPhrases::brief).toList())
              + ".");
    }
    if (!feeders.isEmpty()) {
      draft.because(
          Formats.some(feeders)
              + (feeders.size() == 1 ? " is" : " are")
              + " read only to build the rest of this chain.");
    }
    if (writers.stream().anyMatch(inputs.visibility()::mayBeCopiedOut)) {
      return draft.sum(
          "No saving is given, because its project runs extract or copy jobs, and any of them may be what uses it. Check those first.");
    }
    writers.forEach(work -> draft.saves(SavingClaim.on(work, work.monthly(RecurringWork.ALL))));
    writers.stream()
        .limit(SharedPhrases.LISTED)
        .forEach(
            work ->
                draft.sum(
                    work.name()
                        + ": "
                        + context.spent(work, RecurringWork.ALL)
                        + work.runRate().scaling()
                        + (work.runRate().scaling().isEmpty()
                            ? ""
                            : " = " + context.money(work.monthly(RecurringWork.ALL)))));
    return writers.size() == 1
        ? draft
        : draft.sum("All " + writers.size() + " together: " + context.money(draft.saving()));
  }
}
