package dev.querytab.savings.evidence;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.querytab.analysis.recurring.CostliestWork;
import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.analysis.workloads.Owners;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.model.workloads.WorkloadKey;
import dev.querytab.pricing.Pricing;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the savings rules read. The slow parts are loaded on first use. For one thread. */
public final class RuleInputs {
  public static final String UNPRICED = "some recurring jobs have no known cost";

  private static final BigDecimal MINIMUM_USD = BigDecimal.ONE;

  /** Rules that examine single runs, or SQL, look at only this many queries, the costliest. */
  public static final int MAX_EXAMINED = 2000;

  private final ReadSession session;
  private final Last30Days last30Days;
  private final CostliestWork costliest;
  private final List<RecurringWork> allWork;
  private final UnexaminedWork unexamined;
  private final Map<String, RecurringWork> byKey = new HashMap<>();
  private final ListMultimap<String, RecurringWork> readers = ArrayListMultimap.create();
  private final ListMultimap<String, RecurringWork> writers = ArrayListMultimap.create();
  private final StorageReport storage;
  private final StoredTables tables;
  private final Supplier<TableAccess> access;
  private final Supplier<ReadVisibility> visibility;
  private final Supplier<List<String>> gapsInJobs = Suppliers.memoize(this::findGapsInJobs);
  private final Supplier<Map<String, RepeatedRuns>> repeats;
  private final Supplier<List<RecurringWork>> costliestQueries =
      Suppliers.memoize(this::chooseQueries);
  private final Supplier<List<String>> tablesOfCostliest =
      Suppliers.memoize(() -> RecurringWork.tablesOf(costliestQueries.get()));
  private final Supplier<Map<String, String>> owners = Suppliers.memoize(this::findOwners);
  private final ParsedQueries queries;
  private boolean sqlRead;

  public RuleInputs(
      ReadSession session, CostliestWork.Limits limits, ParsedQueries.Stored earlier) {
    this.session = session;
    last30Days = Last30Days.of(session, List.of());
    costliest = last30Days.costliestWork(limits);
    allWork = costliest.work();
    unexamined = new UnexaminedWork(session, costliest, last30Days.end());
    for (RecurringWork work : allWork) {
      byKey.put(work.key(), work);
      work.tablesRead().forEach(table -> readers.put(table, work));
      work.tablesWritten().forEach(table -> writers.put(table, work));
    }
    storage = new StorageAnalysis(session).report(month());
    tables = new StoredTables(session, month().period().from());
    queries = new ParsedQueries(session, earlier, tables, byKey::get);
    repeats = Suppliers.memoize(() -> RepeatedRuns.of(session, recurring(), end()));
    access = Suppliers.memoize(() -> new TableAccess(session, end()));
    visibility = Suppliers.memoize(() -> new ReadVisibility(session, month(), end()));
  }

  public ReadSession session() {
    return session;
  }

  public Pricing pricing() {
    return session.pricing();
  }

  /** Just after the newest job. Rules use this as the present, and never the clock. */
  public Instant end() {
    return last30Days.end();
  }

  public Instant daysAgo(int days) {
    return end().minus(Duration.ofDays(days));
  }

  /** The days that the last 30 days' usage falls on. */
  public Filter month() {
    return last30Days.days();
  }

  public Usage usage() {
    return last30Days.usage();
  }

  /** The smallest monthly amount worth a finding, in the reporting currency. */
  public BigDecimal minimumAmount() {
    return MINIMUM_USD.multiply(pricing().terms().perUsd());
  }

  public boolean isNegligible(BigDecimal monthly) {
    return monthly.compareTo(minimumAmount()) < 0;
  }

  /** The sums over all the work, and how much of it is left out of {@link #allWork}. */
  public CostliestWork costliest() {
    return costliest;
  }

  public UnexaminedWork unexamined() {
    return unexamined;
  }

  /** The work that has not stopped, costliest first. It is all but the {@link #unexamined}. */
  public List<RecurringWork> allWork() {
    return allWork;
  }

  /** The work that costs at least the minimum amount, but for the copies in CI and development. */
  public List<RecurringWork> costly() {
    // Rough costs are inexact, so leave a margin. The finding is tested exactly later.
    double threshold = minimumAmount().doubleValue() * 0.99;
    return allWork.stream()
        .takeWhile(work -> work.roughMonthly() >= threshold)
        .filter(work -> !work.outsideProduction())
        .toList();
  }

  /** The costly queries that recur. */
  public List<RecurringWork> recurring() {
    return costly().stream()
        .filter(work -> work.recurs() && work.fingerprint() != null)
        .limit(MAX_EXAMINED)
        .toList();
  }

  /** Why the stored jobs may not show all the recurring work; empty if they do. */
  public List<String> gapsInJobs() {
    return gapsInJobs.get();
  }

  private List<String> findGapsInJobs() {
    Coverage coverage = new Coverage(session.summary().collectedRanges(), month());
    long days =
        IntStream.range(0, RunRate.MONTH)
            .mapToObj(
                day -> coverage.extent(Range.closedOpen(daysAgo(day + 1), daysAgo(day)), true))
            .filter(extent -> extent != Coverage.Extent.MISSING)
            .count();
    if (!session.summary().hasJobs()
        || session.summary().oldest().isAfter(daysAgo(RunRate.RECURRING_DAYS - 1))
        || days < RunRate.RECURRING_DAYS) {
      return List.of("it needs jobs from four days or more");
    }
    List<RecurringWork> costly = costly().stream().filter(RecurringWork::recurs).toList();
    Map<String, Boolean> gaps = new LinkedHashMap<>();
    gaps.put(UNPRICED, costliest.anyUnpriced());
    gaps.put(
        "some costly jobs came without their text",
        costly.stream().anyMatch(work -> work.fingerprint() == null && work.isOnly("SELECT")));
    gaps.put(
        "some costly jobs came without their statement type",
        anyQuery(costly, group -> group.billing().facts().statementType() == null));
    gaps.put(
        "some costly jobs came without the tables that they read",
        anyQuery(costly, group -> group.tablesRead() == null));
    Predicate<RecurringWork> writes =
        work -> work.isOnly("CREATE_TABLE_AS_SELECT", "INSERT", "UPDATE", "DELETE", "MERGE");
    gaps.put(
        "jobs came without the tables that they wrote",
        writers.isEmpty() && costly.stream().anyMatch(writes));
    gaps.put(
        "only the " + Formats.count(MAX_EXAMINED) + " costliest recurring queries are examined",
        costly.size() > MAX_EXAMINED);
    gaps.put(
        "a review has no room for "
            + Formats.count(costliest.recurringLeftOut(), "more recurring query"),
        costliest.recurringLeftOut() > 0);
    return List.copyOf(Maps.filterValues(gaps, Boolean.TRUE::equals).keySet());
  }

  private static boolean anyQuery(List<RecurringWork> allWork, Predicate<JobGroup> test) {
    return allWork.stream()
        .anyMatch(
            work ->
                work.fingerprint() != null
                    && work.keepsHappening(RecurringWork.EXECUTED.and(test)));
  }

  /** The recurring work that reads the table. */
  public List<RecurringWork> regularReaders(String table) {
    return readers(table).stream().filter(RecurringWork::recurs).toList();
  }

  public @Nullable RecurringWork work(String key) {
    return byKey.get(key);
  }

  public List<RecurringWork> readers(String table) {
    return readers.get(table);
  }

  public List<RecurringWork> writers(String table) {
    return writers.get(table);
  }

  /** Of a workload that does not outlive edits, only a declared owner. Null if there is none. */
  public @Nullable String ownerOf(String workload) {
    return owners.get().get(workload);
  }

  private Map<String, String> findOwners() {
    Set<WorkloadKey> workloads =
        allWork.stream().map(RecurringWork::workload).collect(Collectors.toSet());
    Map<String, String> found =
        new HashMap<>(
            session.workloads().declaredOwners(workloads.stream().map(WorkloadKey::key).toList()));
    found.putAll(
        Owners.of(
            usage(),
            workloads.stream()
                .filter(key -> key.kind().outlivesEdits())
                .map(WorkloadKey::key)
                .toList()));
    return found;
  }

  public StorageReport storage() {
    return storage;
  }

  /** The tables that any of the work reads, in order. */
  public List<String> tablesRead() {
    return readers.keySet().stream().sorted().toList();
  }

  public StoredTables tables() {
    return tables;
  }

  /** Has the tables of the costliest queries read together, should any be looked up. */
  public void expectTablesOfWork() {
    expectTables(tablesOfCostliest.get());
  }

  public void expectTables(Collection<String> names) {
    tables.expect(names);
    unexamined.expect(names);
  }

  public @Nullable StoredTable table(String name) {
    return tables.get(name);
  }

  /** In logical bytes; null if unknown. */
  public @Nullable Long size(String name) {
    StoredTable table = tables.get(name);
    return table == null ? null : table.bytes().logical();
  }

  public @Nullable TableLayout layout(String table) {
    return table.endsWith("*") ? null : tables.layout(table);
  }

  public boolean isStreamedInto(String table) {
    return tables.isStreamedInto(table);
  }

  public boolean isKnownUnstreamed(String table) {
    return !isStreamedInto(table)
        && tables.streamingKnown().stream().anyMatch(project -> table.startsWith(project + "."));
  }

  public TableAccess access() {
    return access.get();
  }

  public ReadVisibility visibility() {
    return visibility.get();
  }

  /** The work must be one of {@link #recurring}. Null if none of its runs executed. */
  public @Nullable RepeatedRuns repeats(RecurringWork work) {
    return repeats.get().get(work.key());
  }

  /** The queries whose SQL every rule may look at. They include all of {@link #recurring}. */
  public List<RecurringWork> withSqlRead() {
    queries();
    return costliestQueries.get();
  }

  public ParsedQueries queries() {
    if (!sqlRead) {
      sqlRead = true;
      queries.read(Lists.transform(costliestQueries.get(), RecurringWork::key));
    }
    return queries;
  }

  /** Null unless the work has a stored text that was read, and parses. */
  public @Nullable ParsedQuery parsed(RecurringWork work) {
    ParsedQuery query = queries().get(work.key());
    return query == null || query.problem() != null ? null : query;
  }

  /** Whether the jobs that we have account for every change to the table. */
  public boolean seesChangesTo(String name) {
    StoredTable table = tables.get(name);
    if (isStreamedInto(name) || (table != null && !table.isBaseTable())) {
      return false;
    }
    return (isKnownUnstreamed(name) && access().writtenSince(name, daysAgo(RunRate.MONTH)))
        || (table != null
            && !table.resizedWithin(RunRate.MONTH)
            && !table.firstSeen().isAfter(table.day().minusDays(RunRate.WEEK)));
  }

  /** A query that ran only once is not worth fixing, so is read only if there is room. */
  private List<RecurringWork> chooseQueries() {
    return Stream.of(
            recurring().stream(),
            costly().stream().filter(work -> work.runs(RecurringWork.EXECUTED) > 1),
            allWork.stream())
        .flatMap(Function.identity())
        .map(RecurringWork::fingerprint)
        .filter(Objects::nonNull)
        .distinct()
        .limit(MAX_EXAMINED)
        .map(key -> requireNonNull(byKey.get(key)))
        .toList();
  }

  /** Whether retention has merged some of the work's runs into sums, which cannot be compared. */
  public boolean isSummed(RecurringWork work) {
    RepeatedRuns repeats = repeats(work);
    return repeats != null && repeats.summed();
  }
}
