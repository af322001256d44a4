package dev.querytab.savings.evidence;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.querytab.analysis.jobs.JobFinder;
import dev.querytab.analysis.recurring.Last30Days;
import dev.querytab.analysis.recurring.RecurringWork;
import dev.querytab.analysis.recurring.RunRate;
import dev.querytab.analysis.storagecost.StorageAnalysis;
import dev.querytab.analysis.storagecost.StorageReport;
import dev.querytab.analysis.usage.Coverage;
import dev.querytab.analysis.usage.JobGroup;
import dev.querytab.analysis.usage.Memo;
import dev.querytab.analysis.usage.ReadSession;
import dev.querytab.analysis.usage.Usage;
import dev.querytab.googlesql.lint.TableLayouts;
import dev.querytab.googlesql.lint.TablesByName;
import dev.querytab.model.catalog.Catalog;
import dev.querytab.model.catalog.StreamedDay;
import dev.querytab.model.catalog.TableLayout;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.format.Formats;
import dev.querytab.store.catalog.CatalogReader;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that the rules may ask, each part worked out when first needed. For one thread. */
public final class RuleInputs {
  private static final Memo<Catalog> CATALOG = new Memo<>(Memo.Lifetime.UNTIL_NEW_FACTS);

  public static final String UNPRICED = "some recurring jobs have no known cost";

  /** Less than this a month is not worth anyone's time. */
  private static final BigDecimal FLOOR_USD = BigDecimal.ONE;

  /** The rules that go back to single runs look at no more queries than this, the costliest. */
  private static final int CLOSELY_EXAMINED = 2000;

  private final ReadSession session;
  private final Instant end;
  private final Filter month;
  private final Usage usage;
  private final List<RecurringWork> works;
  private final Map<String, RecurringWork> byKey = new HashMap<>();
  private final Map<String, List<RecurringWork>> readers = new HashMap<>();
  private final Map<String, List<RecurringWork>> writers = new HashMap<>();
  private final StorageReport storage;
  private final List<StoredTable> tables;
  private final Map<String, StoredTable> live = new HashMap<>();
  private final Catalog catalog;
  private final Set<String> streamedInto;
  private final Supplier<TableAccess> traffic;
  private final Supplier<ReadVisibility> sight;
  private final Supplier<List<String>> gapsInWork = Suppliers.memoize(this::findGapsInWork);
  private final Supplier<Map<String, RepeatedRuns>> repeats = Suppliers.memoize(this::findRepeats);
  private final Supplier<Map<String, ParsedQuery>> texts = Suppliers.memoize(this::readTexts);

  public RuleInputs(ReadSession session) {
    this.session = session;
    Last30Days last = Last30Days.of(session, List.of(), true);
    end = last.end();
    month = last.days();
    usage = last.usage();
    works = last.works(session.pricing());
    for (RecurringWork work : works) {
      byKey.put(work.key(), work);
      work.tablesRead()
          .forEach(table -> readers.computeIfAbsent(table, key -> new ArrayList<>()).add(work));
      work.tablesWritten()
          .forEach(table -> writers.computeIfAbsent(table, key -> new ArrayList<>()).add(work));
    }
    storage = new StorageAnalysis(session).report(month);
    tables = StoredTable.all(session, storage);
    tables.stream()
        .filter(table -> !table.deleted())
        .forEach(table -> live.put(table.name(), table));
    catalog = catalog(session);
    streamedInto =
        catalog.streamed().stream()
            .filter(day -> !day.day().isBefore(month.period().from()))
            .map(StreamedDay::table)
            .collect(Collectors.toSet());
    traffic = Suppliers.memoize(() -> new TableAccess(session, end));
    sight = Suppliers.memoize(() -> new ReadVisibility(session, month, usage, end));
  }

  public ReadSession session() {
    return session;
  }

  /** Just after the newest job. Rules take this for the present. */
  public Instant end() {
    return end;
  }

  public Instant daysAgo(int days) {
    return end.minus(Duration.ofDays(days));
  }

  /** The days that the last 30 days' usage falls on. */
  public Filter month() {
    return month;
  }

  public Usage usage() {
    return usage;
  }

  public BigDecimal floor() {
    return FLOOR_USD.multiply(session.pricing().terms().perUsd());
  }

  /** Costliest first. */
  public List<RecurringWork> works() {
    return works;
  }

  /** Those that cost enough to matter. */
  public List<RecurringWork> costly() {
    // Rough costs are a hair off, so the exact test is left to the finding.
    double least = floor().doubleValue() * 0.99;
    return works.stream().takeWhile(work -> work.roughMonthly() >= least).toList();
  }

  /** The costly queries that keep being run. */
  public List<RecurringWork> recurring() {
    return costly().stream()
        .filter(work -> work.runRate().recurring() && work.fingerprint() != null)
        .limit(CLOSELY_EXAMINED)
        .toList();
  }

  /** Why the recurring work that the rules see may not be all that there is; empty if it is. */
  public List<String> gapsInWork() {
    return gapsInWork.get();
  }

  private List<String> findGapsInWork() {
    Coverage coverage = new Coverage(session.summary().spans(), month);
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
    List<RecurringWork> costly =
        costly().stream().filter(work -> work.runRate().recurring()).toList();
    Map<String, Boolean> gaps = new LinkedHashMap<>();
    gaps.put(UNPRICED, works.stream().anyMatch(work -> work.keepsHaving(RecurringWork.UNPRICED)));
    gaps.put(
        "some costly jobs came without their text",
        costly.stream().anyMatch(work -> work.fingerprint() == null && work.is("SELECT")));
    gaps.put(
        "some costly jobs came without their statement type",
        anyQuery(costly, group -> group.billing().facts().statementType() == null));
    gaps.put(
        "some costly jobs came without the tables that they read",
        anyQuery(costly, group -> group.tablesRead() == null));
    gaps.put(
        "jobs came without the tables that they wrote",
        writers.isEmpty()
            && costly.stream()
                .anyMatch(
                    work ->
                        work.is("CREATE_TABLE_AS_SELECT", "INSERT", "UPDATE", "DELETE", "MERGE")));
    gaps.put(
        "only the " + Formats.count(CLOSELY_EXAMINED) + " costliest recurring queries are examined",
        costly.size() > CLOSELY_EXAMINED);
    return List.copyOf(Maps.filterValues(gaps, Boolean.TRUE::equals).keySet());
  }

  private static boolean anyQuery(List<RecurringWork> works, Predicate<JobGroup> test) {
    return works.stream()
        .anyMatch(
            work ->
                work.fingerprint() != null && work.keepsHaving(RecurringWork.EXECUTED.and(test)));
  }

  /** The work that reads the table, and keeps being run. */
  public List<RecurringWork> regularReaders(String table) {
    return readers(table).stream().filter(work -> work.runRate().recurring()).toList();
  }

  /** A query's text as stored, which is masked unless the config keeps it whole. */
  public @Nullable String sql(RecurringWork work) {
    return new JobFinder(session).sampleText(work.key()).orElse(null);
  }

  public @Nullable RecurringWork work(String key) {
    return byKey.get(key);
  }

  public List<RecurringWork> readers(String table) {
    return readers.getOrDefault(table, List.of());
  }

  public List<RecurringWork> writers(String table) {
    return writers.getOrDefault(table, List.of());
  }

  public StorageReport storage() {
    return storage;
  }

  /** Dropped ones too, which physical billing still charges for. */
  public List<StoredTable> tables() {
    return tables;
  }

  public @Nullable StoredTable table(String name) {
    return live.get(name);
  }

  /** In logical bytes; null if unknown. */
  public @Nullable Long size(String name) {
    StoredTable table = live.get(name);
    return table == null ? null : table.bytes().logical();
  }

  public Catalog catalog() {
    return catalog;
  }

  public boolean isStreamedInto(String table) {
    return streamedInto.contains(table);
  }

  public boolean isKnownUnstreamed(String table) {
    return !isStreamedInto(table)
        && catalog.streamingKnown().stream().anyMatch(project -> table.startsWith(project + "."));
  }

  public TableAccess access() {
    return traffic.get();
  }

  public ReadVisibility visibility() {
    return sight.get();
  }

  /** For one of {@link #recurring}; null if none of its runs executed. */
  public @Nullable RepeatedRuns repeats(RecurringWork work) {
    return repeats.get().get(work.key());
  }

  /** Of every query that is still being run, by fingerprint. */
  public Map<String, ParsedQuery> texts() {
    return texts.get();
  }

  /** Also for queries that have stopped, whose names for tables cannot be resolved. */
  public @Nullable ParsedQuery text(String fingerprint) {
    return byKey.containsKey(fingerprint)
        ? texts().get(fingerprint)
        : ParsedQuery.read(session, List.of(fingerprint), key -> TableLayouts.NONE)
            .get(fingerprint);
  }

  /** Null unless it has a text, and that parses. */
  public @Nullable ParsedQuery parsed(RecurringWork work) {
    ParsedQuery text = texts().get(work.key());
    return text == null || text.problem() != null ? null : text;
  }

  /** Whether the jobs that we have account for every change to the table. */
  public boolean seesChangesTo(String name) {
    StoredTable table = live.get(name);
    if (isStreamedInto(name) || (table != null && !table.isPlain())) {
      return false;
    }
    return (isKnownUnstreamed(name) && access().writtenSince(name, daysAgo(RunRate.MONTH)))
        || (table != null
            && !table.resizedWithin(RunRate.MONTH)
            && !table.firstSeen().isAfter(table.day().minusDays(RunRate.WEEK)));
  }

  private Map<String, RepeatedRuns> findRepeats() {
    return RepeatedRuns.of(session, recurring(), end);
  }

  private Map<String, ParsedQuery> readTexts() {
    TablesByName<TableLayout> layouts = new TablesByName<>(catalog.layouts());
    return ParsedQuery.read(
        session,
        works.stream().map(RecurringWork::fingerprint).filter(Objects::nonNull).toList(),
        fingerprint ->
            written -> {
              String table = requireNonNull(byKey.get(fingerprint)).resolve(written);
              return table == null ? null : TablesByName.layout(layouts, table);
            });
  }

  /** Whether the work's single runs cannot be told apart, because sums hold some. */
  public boolean isSummed(RecurringWork work) {
    RepeatedRuns repeats = repeats(work);
    return repeats != null && repeats.summed();
  }

  public static Catalog catalog(ReadSession session) {
    return CATALOG.get(session, () -> CatalogReader.read(session.handle()));
  }
}
