package dev.querytab.savings.rules;

import dev.querytab.analysis.capacity.WhatIf;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.spend.Amounts;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.model.catalog.DatasetOptions;
import dev.querytab.model.format.Formats;
import dev.querytab.savings.evidence.ParsedQueries;
import dev.querytab.savings.evidence.ParsedQuery;
import dev.querytab.savings.evidence.RuleInputs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one rule works with during a review: it reads the inputs here, and reports its findings and
 * what it could not check.
 */
public final class RuleContext {
  private static final int MAX_FURTHER_TEXTS = 1000;

  private final RuleInputs inputs;
  private final Supplier<List<WhatIf>> whatIfs;
  private final List<FindingBuilder> builders = new ArrayList<>();
  private final Map<String, FindingBuilder> byWorkload = new HashMap<>();
  private final Map<String, Set<String>> unchecked = new LinkedHashMap<>();
  private final Map<String, Long> unnamed = new HashMap<>();
  private final int room;
  private final Set<String> claimedTables;
  private int leftOut;
  private int roomForSql = MAX_FURTHER_TEXTS;

  RuleContext(
      RuleInputs inputs, Supplier<List<WhatIf>> whatIfs, int room, Set<String> claimedTables) {
    this.room = room;
    this.claimedTables = claimedTables;
    this.inputs = inputs;
    this.whatIfs = whatIfs;
  }

  /** What the rule reported: the largest saving first, then the most spend at stake. */
  List<FindingBuilder> ranked() {
    return builders.stream()
        .sorted(
            Comparator.comparing(FindingBuilder::saving, Amounts.LARGEST_FIRST)
                .thenComparing(finding -> finding.atStake(), Amounts.LARGEST_FIRST)
                .thenComparingDouble(finding -> -finding.roughCostOfWork()))
        .toList();
  }

  /** A sentence for each reason why something could not be checked. */
  List<String> gaps() {
    List<String> gaps = new ArrayList<>();
    for (var gap : unchecked.entrySet()) {
      String what =
          gap.getValue().isEmpty()
              ? ""
              : " "
                  + Formats.some(
                      List.copyOf(gap.getValue()),
                      gap.getValue().size() + unnamed.getOrDefault(gap.getKey(), 0L));
      gaps.add("Could not check" + what + ": " + gap.getKey() + ".");
    }
    return gaps;
  }

  RuleInputs inputs() {
    return inputs;
  }

  /** The comparisons of pricing models, on the work that the rules run so far leave. */
  List<WhatIf> whatIfs() {
    return whatIfs.get();
  }

  /**
   * Reports a finding. It is dropped if its saving, or else its spend at stake, is negligible, or
   * if it touches only copies in CI or development. One on a further query of a workload joins the
   * first, so report the costliest first.
   */
  void found(FindingBuilder finding) {
    BigDecimal money = finding.saving() != null ? finding.saving() : finding.atStake();
    if ((money != null && inputs.isNegligible(money)) || finding.isOutsideProduction()) {
      return;
    }
    FindingBuilder first =
        finding.subject().kind() == FindingSubject.Kind.WORKLOAD
            ? byWorkload.putIfAbsent(finding.subject().key(), finding)
            : null;
    if (first == null) {
      builders.add(finding);
    } else {
      first.include(finding);
    }
    if (builders.size() > 2 * room) {
      List<FindingBuilder> largest = ranked().subList(0, room);
      leaveOut(builders.size() - room);
      builders.clear();
      builders.addAll(largest);
    }
  }

  /** How many findings can be kept. A rule need only count those that are smaller. */
  int room() {
    return room;
  }

  void leaveOut(int findings) {
    leftOut += findings;
  }

  int leftOut() {
    return leftOut;
  }

  /** The tables whose storage the findings so far would save on. */
  Set<String> claimedTables() {
    return claimedTables;
  }

  void couldNotCheck(String reason) {
    unchecked.computeIfAbsent(reason, key -> new LinkedHashSet<>());
  }

  void couldNotCheck(String subject, String reason) {
    unchecked.computeIfAbsent(reason, key -> new LinkedHashSet<>()).add(subject);
  }

  /** For many subjects, of which the first few are named. */
  void couldNotCheck(List<String> first, long all, String reason) {
    first.forEach(subject -> couldNotCheck(subject, reason));
    unnamed.merge(reason, all - first.size(), Long::sum);
  }

  /** Reports why the stored jobs may not show all the recurring work, if they may not. */
  void noteGapsInJobs() {
    inputs.gapsInJobs().forEach(this::couldNotCheck);
  }

  /** The costly queries that recur. Reports any gaps in the jobs. */
  List<RecurringWork> recurring() {
    noteGapsInJobs();
    return inputs.recurring();
  }

  /** The work's parsed SQL; null, and reported as unchecked, if it is missing or does not parse. */
  @Nullable ParsedQuery parsed(RecurringWork work) {
    ParsedQuery query = inputs.parsed(work);
    if (query == null) {
      couldNotCheck(
          work.name(),
          inputs.queries().get(work.key()) != null
              ? "the SQL does not parse"
              : work.fingerprint() == null || inputs.queries().wasRead(work.key())
                  ? "there is no query text"
                  : SharedPhrases.TOO_MUCH_SQL);
    }
    return query;
  }

  /**
   * Reads the SQL of further queries, the first of these first, up to a limit for each rule.
   *
   * @return whether there was room for them all
   */
  boolean readSql(Stream<String> fingerprints) {
    ParsedQueries queries = inputs.queries();
    List<String> unread = fingerprints.filter(key -> !queries.wasRead(key)).distinct().toList();
    int taken = Math.min(unread.size(), roomForSql);
    queries.read(unread.subList(0, taken));
    roomForSql -= taken;
    return taken == unread.size();
  }

  /** Reads the SQL of the tables' readers, costliest first, for {@link TableRead#of}. */
  void readSqlOfReaders(Collection<String> tables) {
    Set<String> keys = new HashSet<>();
    tables.forEach(table -> inputs.readers(table).forEach(work -> keys.add(work.key())));
    List<RecurringWork> readers =
        inputs.allWork().stream().filter(work -> keys.contains(work.key())).toList();
    readSql(readers.stream().map(RecurringWork::fingerprint).filter(Objects::nonNull));
    List<String> joined =
        RecurringWork.tablesOf(
            readers.stream().filter(work -> inputs.parsed(work) != null).toList());
    inputs.expectTables(Stream.concat(tables.stream(), joined.stream()).toList());
  }

  /** Whether any table's size is known. Reports it if not. */
  boolean hasTables() {
    boolean any = inputs.tables().newestDay() != null;
    if (!any) {
      couldNotCheck("there are no table sizes");
    }
    return any;
  }

  /** The least rough cost that may prove not to be negligible. */
  double roughMinimum() {
    return inputs.minimumAmount().doubleValue() * (1 - 1e-12);
  }

  /** Null, and reported as unchecked, if they are unknown. */
  @Nullable DatasetOptions datasetOptions(String dataset) {
    DatasetOptions options = inputs.tables().datasetOptions(dataset);
    if (options == null) {
      couldNotCheck(dataset, "there is no SCHEMATA_OPTIONS data for it");
    }
    return options;
  }

  /** Whether every read of the last so many days is known. Reports why if not. */
  boolean seesReads(int days) {
    String gap = inputs.visibility().gap(days);
    if (gap != null) {
      couldNotCheck(gap);
    }
    return gap == null;
  }

  /** For a sentence. */
  String rounded(@Nullable BigDecimal amount) {
    return inputs.session().settings().formats().money(amount);
  }

  /** Exact, for worked arithmetic. */
  String money(@Nullable BigDecimal amount) {
    return inputs.session().settings().formats().exact().money(amount);
  }

  /** For example, "$12.50 in 300 runs in the last 30 days". */
  String spent(RecurringWork work, Predicate<JobGroup> which) {
    return rounded(work.cost(which))
        + " in "
        + Formats.count(work.runs(which), "run")
        + " "
        + work.runRate().periodPhrase();
  }

  /** Claims the cost of so many of the matching runs, and shows the arithmetic. */
  FindingBuilder claimAvoidedRuns(
      FindingBuilder finding, RecurringWork work, Predicate<JobGroup> which, long avoidable) {
    long runs = work.runs(which);
    long avoided = Math.min(avoidable, runs);
    BigDecimal saving = work.runRate().monthly(Amounts.prorate(work.cost(which), avoided, runs));
    return finding
        .saves(SavingClaim.on(work, saving))
        .atStake(work.monthly(which))
        .arithmetic(
            "%s × %s of %s = %s",
            money(work.cost(which)),
            Formats.count(avoided),
            Formats.count(runs, "run") + work.runRate().scalingPhrase(),
            money(saving));
  }
}
