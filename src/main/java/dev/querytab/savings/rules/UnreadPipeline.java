package dev.querytab.savings.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.RuleInputs;
import dev.querytab.savings.evidence.TableAccess;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Work that writes what nobody reads, followed back through the tables that only feed it. */
final class UnreadPipeline implements SavingsRule {
  /** Long enough for a monthly report to have run. */
  private static final int DAYS = 35;

  @Override
  public String title() {
    return "Pipelines that write what nobody reads";
  }

  @Override
  public boolean isFixedByStopping() {
    return true;
  }

  @Override
  public void check(RuleContext context) {
    if (!context.seesReads(DAYS)) {
      return;
    }
    RuleInputs inputs = context.inputs();
    context.noteGapsInJobs();
    Set<String> unread = unreadTables(inputs);
    while (!unread.isEmpty()) {
      Set<String> chain = takeChain(inputs, unread);
      List<RecurringWork> writers =
          chain.stream()
              .flatMap(table -> inputs.writers(table).stream())
              .distinct()
              .filter(work -> work.recurs() && chain.containsAll(work.tablesWritten()))
              .toList();
      if (!writers.isEmpty()) {
        context.found(describe(context, chain, writers));
      }
    }
  }

  /**
   * Starts from every table that has been written for four weeks, and removes each that has a
   * reader outside the set, until none is left to remove.
   */
  private static Set<String> unreadTables(RuleInputs inputs) {
    TableAccess access = inputs.access();
    LocalDate longAgo = LocalDate.ofInstant(inputs.daysAgo(DAYS - 7), ZoneOffset.UTC);
    Set<String> unread =
        access
            .query("savings/rules/unselected-tables")
            .bind("writtenBy", longAgo)
            .mapTo(String.class)
            .stream()
            .filter(
                table ->
                    !table.contains("__dbt_")
                        && !inputs.writers(table).isEmpty()
                        && inputs.visibility().coversProjectOf(table))
            // A model is used by ML.PREDICT, and a materialized view by automatic query rewriting.
            // Neither need show as a read.
            .filter(
                table ->
                    inputs.writers(table).stream()
                        .noneMatch(work -> work.isOnly("CREATE_MODEL") || work.refreshesView()))
            .collect(Collectors.toCollection(TreeSet::new));
    access.expectReads(unread);
    Map<String, Set<@Nullable String>> fed = new HashMap<>();
    for (String table : unread) {
      fed.put(
          table,
          access.reads(table).stream()
              .map(TableAccess.Read::destination)
              .collect(Collectors.toCollection(HashSet::new)));
    }
    boolean changed = true;
    while (changed) {
      changed =
          unread.removeIf(
              table ->
                  requireNonNull(fed.get(table)).stream()
                      .anyMatch(other -> other == null || !unread.contains(other)));
    }
    access.expectReads(unread);
    return unread;
  }

  /** Removes one table from the set, with all that feed it or are fed by it. */
  private static Set<String> takeChain(RuleInputs inputs, Set<String> unread) {
    Set<String> chain = new TreeSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(unread.iterator().next()));
    while (!waiting.isEmpty()) {
      String table = waiting.remove();
      if (unread.remove(table)) {
        chain.add(table);
        inputs.access().reads(table).stream()
            .map(TableAccess.Read::destination)
            .filter(Objects::nonNull)
            .forEach(waiting::add);
        inputs.writers(table).forEach(work -> waiting.addAll(work.tablesRead()));
      }
    }
    return chain;
  }

  private static FindingBuilder describe(
      RuleContext context, Set<String> chain, List<RecurringWork> writers) {
    RuleInputs inputs = context.inputs();
    List<String> ends =
        chain.stream()
            .filter(
                table ->
                    inputs.access().reads(table).stream()
                        .allMatch(read -> table.equals(read.destination())))
            .toList();
    String last = ends.isEmpty() ? chain.iterator().next() : ends.get(0);
    List<String> feeders =
        chain.stream()
            .filter(table -> !ends.contains(table))
            .map(SharedPhrases::shortName)
            .toList();
    FindingBuilder finding =
        FindingBuilder.aboutTable(
                last,
                "Pause what builds " + SharedPhrases.shortName(last) + ", which no query reads")
            .onTables(chain)
            .restingOn(Premise.readOnlyToWriteEachOther(chain))
            .affecting(writers)
            .atStake(RecurringWork.monthlySum(writers, RecurringWork.ALL))
            .assuming(inputs.visibility().caveat(DAYS))
            .fix(
                "Pause, and do not yet delete, %s. Leave the tables for %s days, and see who asks."
                    .formatted(SharedPhrases.names(writers), SharedPhrases.UNDO_DAYS))
            .risk(
                "A reader that we cannot see gets stale data and no error. Tables that are kept for audit or for a rainy day look just like this.");
    if (!ends.isEmpty()) {
      finding.because("No job but its own writer read " + SharedPhrases.shortNames(ends) + ".");
    }
    if (!feeders.isEmpty()) {
      finding.because(
          Formats.some(feeders)
              + (feeders.size() == 1 ? " is" : " are")
              + " read only to build the rest of this chain.");
    }
    if (writers.stream().anyMatch(inputs.visibility()::mayBeCopiedOut)) {
      return finding.noSavingBecause(
          "its project runs extract or copy jobs, and any of them may be what uses it. Check those first.");
    }
    writers.forEach(work -> finding.saves(SavingClaim.on(work, work.monthly(RecurringWork.ALL))));
    for (RecurringWork work : Iterables.limit(writers, SharedPhrases.MAX_LISTED)) {
      String scaling = work.runRate().scalingPhrase();
      String monthly =
          scaling.isEmpty() ? "" : scaling + " = " + context.money(work.monthly(RecurringWork.ALL));
      finding.arithmetic(work.name() + ": " + context.spent(work, RecurringWork.ALL) + monthly);
    }
    return writers.size() == 1
        ? finding
        : finding.arithmetic(
            "All " + writers.size() + " together: " + context.money(finding.saving()));
  }
}
