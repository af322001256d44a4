package dev.querytab.rules;

import static java.util.Objects.requireNonNull;

import dev.querytab.evidence.Evidence;
import dev.querytab.evidence.Traffic;
import dev.querytab.evidence.Work;
import dev.querytab.ledger.Formats;
import dev.querytab.usage.Profile;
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
final class UnreadPipeline implements Rule {
  /** Long enough for a monthly report to have come round. */
  private static final int DAYS = 35;

  @Override
  public String title() {
    return "Pipelines that write what nobody reads";
  }

  @Override
  public void check(Inquiry inquiry) {
    if (!inquiry.seesReads(DAYS)) {
      return;
    }
    Evidence evidence = inquiry.evidence();
    evidence.gapsInWork().forEach(inquiry::couldNotCheck);
    Set<String> dead = deadTables(evidence);
    while (!dead.isEmpty()) {
      Set<String> chain = takeChain(evidence, dead);
      List<Work> writers =
          chain.stream()
              .flatMap(table -> evidence.writers(table).stream())
              .distinct()
              .filter(work -> work.pace().recurring() && chain.containsAll(work.tablesWritten()))
              .toList();
      if (!writers.isEmpty()) {
        inquiry.found(draft(inquiry, chain, writers));
      }
    }
  }

  /**
   * Starts from every table that has long been written, and strikes out each with a reader that
   * matters.
   */
  private static Set<String> deadTables(Evidence evidence) {
    Traffic traffic = evidence.traffic();
    LocalDate longAgo = LocalDate.ofInstant(evidence.daysAgo(DAYS - 7), ZoneOffset.UTC);
    Set<String> dead =
        traffic.written().stream()
            .filter(
                table ->
                    !table.contains("__dbt_")
                        && !evidence.writers(table).isEmpty()
                        && evidence.sight().coversProjectOf(table)
                        && !requireNonNull(traffic.writes(table)).days().get(0).isAfter(longAgo))
            // A model is used by ML.PREDICT, and a materialized view unasked; neither need show as
            // a read.
            .filter(
                table ->
                    evidence.writers(table).stream()
                        .noneMatch(
                            work ->
                                work.is("CREATE_MODEL")
                                    || work.profiles().anyMatch(Profile::isViewRefresh)))
            .collect(Collectors.toCollection(TreeSet::new));
    boolean changed = true;
    while (changed) {
      changed =
          dead.removeIf(
              table ->
                  traffic.reads(table).stream()
                      .anyMatch(read -> read.into() == null || !dead.contains(read.into())));
    }
    return dead;
  }

  /** Removes one table from the set, with all that feed it or are fed by it. */
  private static Set<String> takeChain(Evidence evidence, Set<String> dead) {
    Set<String> chain = new TreeSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(dead.iterator().next()));
    while (!waiting.isEmpty()) {
      String table = waiting.remove();
      if (dead.remove(table)) {
        chain.add(table);
        evidence.traffic().reads(table).stream()
            .map(Traffic.Read::into)
            .filter(Objects::nonNull)
            .forEach(waiting::add);
        evidence.writers(table).forEach(work -> waiting.addAll(work.tablesRead()));
      }
    }
    return chain;
  }

  private static Draft draft(Inquiry inquiry, Set<String> chain, List<Work> writers) {
    Evidence evidence = inquiry.evidence();
    List<String> ends =
        chain.stream()
            .filter(
                table ->
                    evidence.traffic().reads(table).stream()
                        .allMatch(read -> table.equals(read.into())))
            .toList();
    String last = ends.isEmpty() ? chain.iterator().next() : ends.get(0);
    List<String> feeders =
        chain.stream().filter(table -> !ends.contains(table)).map(Phrases::brief).toList();
    Draft draft =
        Draft.aboutTable(
                last, "Pause what builds " + Phrases.brief(last) + ", which no query reads")
            .onTables(chain)
            .touching(writers)
            .atStake(Inquiry.monthly(writers, Work.ALL))
            .assuming(evidence.sight().limits(DAYS))
            .fix(
                "Pause, and do not yet delete, "
                    + Phrases.names(writers)
                    + ". Leave the tables for "
                    + Phrases.UNDO_DAYS
                    + " days, and see who asks.",
                null)
            .risk(
                "A reader that we cannot see gets stale data and no error. Tables that are kept for audit or for a rainy day look just like this.");
    if (!ends.isEmpty()) {
      draft.because(
          "No job but its own writer read "
              + Formats.some(ends.stream().map(Phrases::brief).toList())
              + ".");
    }
    if (!feeders.isEmpty()) {
      draft.because(
          Formats.some(feeders)
              + (feeders.size() == 1 ? " is" : " are")
              + " read only to build the rest of this chain.");
    }
    if (writers.stream().anyMatch(evidence.sight()::mayBeCopiedOut)) {
      return draft.sum(
          "No saving is given, because its project runs extract or copy jobs, and any of them may be what uses it. Check those first.");
    }
    writers.forEach(work -> draft.saves(Claim.on(work, work.monthly(Work.ALL))));
    writers.stream()
        .limit(Phrases.LISTED)
        .forEach(
            work ->
                draft.sum(
                    work.name()
                        + ": "
                        + inquiry.spent(work, Work.ALL)
                        + work.pace().scaling()
                        + (work.pace().scaling().isEmpty()
                            ? ""
                            : " = " + inquiry.money(work.monthly(Work.ALL)))));
    return writers.size() == 1
        ? draft
        : draft.sum("All " + writers.size() + " together: " + inquiry.money(draft.saving()));
  }
}
