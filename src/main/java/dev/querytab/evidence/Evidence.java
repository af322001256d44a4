package dev.querytab.evidence;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import dev.querytab.catalog.Catalog;
import dev.querytab.catalog.StreamedDay;
import dev.querytab.catalog.TableLayout;
import dev.querytab.jobs.JobFinder;
import dev.querytab.ledger.Filter;
import dev.querytab.ledger.Formats;
import dev.querytab.lint.Layouts;
import dev.querytab.lint.TablesByName;
import dev.querytab.storage.StorageAnalysis;
import dev.querytab.storage.StorageReport;
import dev.querytab.store.CatalogReader;
import dev.querytab.usage.Coverage;
import dev.querytab.usage.Profile;
import dev.querytab.usage.Reading;
import dev.querytab.usage.Selection;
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
public final class Evidence {
  public static final String UNPRICED = "some recurring jobs have no known cost";

  /** Less than this a month is not worth anyone's time. */
  private static final BigDecimal FLOOR_USD = BigDecimal.ONE;

  /** The rules that go back to single runs look at no more queries than this, the costliest. */
  private static final int CLOSELY_EXAMINED = 2000;

  private final Reading reading;
  private final Instant end;
  private final Filter month;
  private final Selection usage;
  private final List<Work> works;
  private final Map<String, Work> byKey = new HashMap<>();
  private final Map<String, List<Work>> readers = new HashMap<>();
  private final Map<String, List<Work>> writers = new HashMap<>();
  private final StorageReport storage;
  private final List<StoredTable> tables;
  private final Map<String, StoredTable> live = new HashMap<>();
  private final Catalog catalog;
  private final Set<String> streamedInto;
  private final Supplier<Traffic> traffic;
  private final Supplier<Sight> sight;
  private final Supplier<List<String>> gapsInWork = Suppliers.memoize(this::findGapsInWork);
  private final Supplier<Map<String, Repeats>> repeats = Suppliers.memoize(this::findRepeats);
  private final Supplier<Map<String, QueryText>> texts = Suppliers.memoize(this::readTexts);

  public Evidence(Reading reading) {
    this.reading = reading;
    LastMonth last = LastMonth.of(reading, List.of(), true);
    end = last.end();
    month = last.days();
    usage = last.usage();
    works = last.works(reading.pricing());
    for (Work work : works) {
      byKey.put(work.key(), work);
      work.tablesRead()
          .forEach(table -> readers.computeIfAbsent(table, key -> new ArrayList<>()).add(work));
      work.tablesWritten()
          .forEach(table -> writers.computeIfAbsent(table, key -> new ArrayList<>()).add(work));
    }
    storage = new StorageAnalysis(reading).report(month);
    tables = StoredTable.all(reading, storage);
    tables.stream()
        .filter(table -> !table.deleted())
        .forEach(table -> live.put(table.name(), table));
    catalog = reading.deriveFromFacts(Catalog.class, same -> CatalogReader.read(same.handle()));
    streamedInto =
        catalog.streamed().stream()
            .filter(day -> !day.day().isBefore(month.period().from()))
            .map(StreamedDay::table)
            .collect(Collectors.toSet());
    traffic = Suppliers.memoize(() -> new Traffic(reading, end));
    sight = Suppliers.memoize(() -> new Sight(reading, month, usage.cube(), end));
  }

  public Reading reading() {
    return reading;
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

  public Selection usage() {
    return usage;
  }

  public BigDecimal floor() {
    return FLOOR_USD.multiply(reading.pricing().terms().perUsd());
  }

  /** Costliest first. */
  public List<Work> works() {
    return works;
  }

  /** Those that cost enough to matter. */
  public List<Work> costly() {
    // Rough costs are a hair off, so the exact test is left to the finding.
    double least = floor().doubleValue() * 0.99;
    return works.stream().takeWhile(work -> work.roughMonthly() >= least).toList();
  }

  /** The costly queries that keep being run. */
  public List<Work> recurring() {
    return costly().stream()
        .filter(work -> work.pace().recurring() && work.fingerprint() != null)
        .limit(CLOSELY_EXAMINED)
        .toList();
  }

  /** Why the recurring work that the rules see may not be all that there is; empty if it is. */
  public List<String> gapsInWork() {
    return gapsInWork.get();
  }

  private List<String> findGapsInWork() {
    Coverage coverage = new Coverage(reading.inventory().spans(), month);
    long days =
        IntStream.range(0, Pace.MONTH)
            .mapToObj(
                day -> coverage.extent(Range.closedOpen(daysAgo(day + 1), daysAgo(day)), true))
            .filter(extent -> extent != Coverage.Extent.MISSING)
            .count();
    if (!reading.inventory().hasJobs()
        || reading.inventory().oldest().isAfter(daysAgo(Pace.RECURRING_DAYS - 1))
        || days < Pace.RECURRING_DAYS) {
      return List.of("it needs jobs from four days or more");
    }
    List<Work> costly = costly().stream().filter(work -> work.pace().recurring()).toList();
    Map<String, Boolean> gaps = new LinkedHashMap<>();
    gaps.put(UNPRICED, works.stream().anyMatch(work -> work.keepsHaving(Work.UNPRICED)));
    gaps.put(
        "some costly jobs came without their text",
        costly.stream().anyMatch(work -> work.fingerprint() == null && work.is("SELECT")));
    gaps.put(
        "some costly jobs came without their statement type",
        anyQuery(costly, profile -> profile.billing().facts().statementType() == null));
    gaps.put(
        "some costly jobs came without the tables that they read",
        anyQuery(costly, profile -> profile.tablesRead() == null));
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

  private static boolean anyQuery(List<Work> works, Predicate<Profile> test) {
    return works.stream()
        .anyMatch(work -> work.fingerprint() != null && work.keepsHaving(Work.EXECUTED.and(test)));
  }

  /** The work that reads the table, and keeps being run. */
  public List<Work> regularReaders(String table) {
    return readers(table).stream().filter(work -> work.pace().recurring()).toList();
  }

  /** A query's text as stored, which is masked unless the config keeps it whole. */
  public @Nullable String sql(Work work) {
    return new JobFinder(reading).sampleText(work.key()).orElse(null);
  }

  public @Nullable Work work(String key) {
    return byKey.get(key);
  }

  public List<Work> readers(String table) {
    return readers.getOrDefault(table, List.of());
  }

  public List<Work> writers(String table) {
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

  public Traffic traffic() {
    return traffic.get();
  }

  public Sight sight() {
    return sight.get();
  }

  /** For one of {@link #recurring}; null if none of its runs executed. */
  public @Nullable Repeats repeats(Work work) {
    return repeats.get().get(work.key());
  }

  /** Of every query that is still being run, by fingerprint. */
  public Map<String, QueryText> texts() {
    return texts.get();
  }

  /** Also for queries that have stopped, whose names for tables cannot be resolved. */
  public @Nullable QueryText text(String fingerprint) {
    return byKey.containsKey(fingerprint)
        ? texts().get(fingerprint)
        : QueryText.read(reading, List.of(fingerprint), key -> Layouts.NONE).get(fingerprint);
  }

  /** Null unless it has a text, and that parses. */
  public @Nullable QueryText parsed(Work work) {
    QueryText text = texts().get(work.key());
    return text == null || text.problem() != null ? null : text;
  }

  /** Whether the jobs that we have account for every change to the table. */
  public boolean seesChangesTo(String name) {
    StoredTable table = live.get(name);
    if (isStreamedInto(name) || (table != null && !table.isPlain())) {
      return false;
    }
    return (isKnownUnstreamed(name) && traffic().writtenSince(name, daysAgo(Pace.MONTH)))
        || (table != null
            && !table.resizedWithin(Pace.MONTH)
            && !table.firstSeen().isAfter(table.day().minusDays(Pace.WEEK)));
  }

  private Map<String, Repeats> findRepeats() {
    return Repeats.of(reading, recurring(), end);
  }

  private Map<String, QueryText> readTexts() {
    TablesByName<TableLayout> layouts = new TablesByName<>(catalog.layouts());
    return QueryText.read(
        reading,
        works.stream().map(Work::fingerprint).filter(Objects::nonNull).toList(),
        fingerprint ->
            written -> {
              String table = requireNonNull(byKey.get(fingerprint)).resolve(written);
              return table == null ? null : TablesByName.layout(layouts, table);
            });
  }

  /** Whether the work's single runs cannot be told apart, because sums hold some. */
  public boolean isSummed(Work work) {
    Repeats repeats = repeats(work);
    return repeats != null && repeats.summed();
  }
}
