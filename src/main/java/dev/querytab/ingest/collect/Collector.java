package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.auth.Credentials;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.querytab.config.BillingExport;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ProjectLocation;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.coverage.CollectedRange;
import dev.querytab.store.coverage.CollectedRanges;
import dev.querytab.store.jobs.JobEnricher;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Collects every source. The schedule and the collect command both come here. */
public final class Collector {
  /** One view of one source, which has a status of its own. */
  public record Feed(String source, SourceView view, boolean onlyOwnJobs) {}

  private final Store store;
  private final Settings settings;
  private final List<CollectionSource> sources;
  private final BigQueryClient.Login login;
  private final Retries retries;
  private final Clock clock;
  private final Consumer<String> log;
  private final JobEnricher intake;

  /** For each source in backfill, its first line, which has the cost, and its latest. */
  private final Map<String, List<String>> progress = new ConcurrentHashMap<>();

  private final ViewStatusLog attempts;
  private final ParallelProjects parallel;
  private @Nullable Instant saidWaitingUntil;

  public Collector(
      Store store,
      Settings settings,
      JobEnricher intake,
      BigQueryClient.Login login,
      Retries retries,
      Clock clock,
      Consumer<String> log) {
    this.store = store;
    this.settings = settings;
    this.sources = CollectionSource.all(settings.collect());
    this.login = login;
    this.retries = retries;
    this.clock = clock;
    this.log = log;
    this.intake = intake;
    this.attempts = new ViewStatusLog(store, this::say);
    this.parallel = new ParallelProjects(settings.collect().scale().parallel());
  }

  public static Collector standard(Store store, Settings settings, Consumer<String> log) {
    return standard(store, settings, new JobEnricher(settings), log);
  }

  /** With other rules for what is stored than the settings have, as a server's. */
  public static Collector standard(
      Store store, Settings settings, JobEnricher intake, Consumer<String> log) {
    return new Collector(
        store,
        settings,
        intake,
        BigQueryClient.Login.standard(settings.collect()),
        Retries.STANDARD,
        Clock.systemUTC(),
        log);
  }

  public List<CollectionSource> sources() {
    return sources;
  }

  /** All that the settings and the stored jobs ask for. */
  public List<Feed> feeds() {
    List<Feed> feeds = new ArrayList<>();
    for (CollectionSource source : sources) {
      source
          .views(settings.collect())
          .forEach(
              view ->
                  feeds.add(
                      new Feed(
                          source.name(),
                          view,
                          source.reach() == CollectedRange.Scope.OWN_JOBS
                              && view == SourceView.JOBS)));
    }
    if (sources.isEmpty()) {
      return feeds;
    }
    for (CollectionSource admin : adminProjects(sources.get(0))) {
      feeds.add(new Feed(admin.name(), SourceView.RESERVATIONS_TIMELINE, false));
      feeds.add(new Feed(admin.name(), SourceView.CAPACITY_COMMITMENT_CHANGES, false));
    }
    BillingExport export = settings.collect().billingExport();
    if (export != null) {
      feeds.add(new Feed(export.name(), SourceView.BILLING_EXPORT, false));
    }
    if (settings.collect().readsCatalog()) {
      feeds.add(new Feed(PriceCollection.SOURCE, SourceView.PRICE_CATALOG, false));
    }
    return feeds;
  }

  /**
   * Their queries run where this source's do, so that they need no right to run queries themselves.
   */
  private List<CollectionSource> adminProjects(CollectionSource through) {
    return CapacityCollection.adminProjects(store, settings.collect(), sources).stream()
        .map(through::at)
        .toList();
  }

  /** The cost of the backfill under way, and how far it has come; empty if there is none. */
  public List<String> progress() {
    return new TreeMap<>(progress).values().stream().flatMap(List::stream).toList();
  }

  /** Of the sources now configured. */
  public List<ViewStatus> statuses() {
    Set<String> names = feeds().stream().map(Feed::source).collect(Collectors.toSet());
    return store.read(ViewStatus::all).stream()
        .filter(status -> names.contains(status.source()))
        .toList();
  }

  /** What collection goes on in spite of. */
  public List<CollectionNotice> notices() {
    return store.read(
        handle ->
            Stream.concat(
                    CollectionNotice.ofCollections(handle, settings, now()).stream(),
                    CollectionNotice.ofMissingColumns(handle, now()).stream())
                .toList());
  }

  public List<TextSource> textSources() {
    return store.read(TextSource::all);
  }

  /** Does nothing, and returns false, if a collection is already under way. */
  public boolean collect() {
    ReentrantLock running = store.collecting();
    if (!running.tryLock()) {
      return false;
    }
    try {
      List<Feed> feeds = feeds();
      store.write(handle -> register(handle, feeds));
      ReservationAllowance allowance = allowance();
      if (!allowance.nextCollection().isAfter(now())) {
        collect(login.credentials(), new ReservationMeter(store, allowance, clock));
        allowance = allowance();
      }
      sayIfWaiting(allowance);
    } catch (IOException e) {
      sources.forEach(
          source ->
              attempts.record(
                  source.name(),
                  SourceView.JOBS,
                  clock.instant(),
                  ErrorDiagnosis.noCredentials(String.valueOf(e.getMessage()))));
    } finally {
      progress.clear();
      running.unlock();
    }
    return true;
  }

  /** All sources wait for it together, so that totals and alerts never run ahead for some. */
  private ReservationAllowance allowance() {
    return store.read(handle -> new ReservationAllowance(handle, settings, now()));
  }

  private void sayIfWaiting(ReservationAllowance allowance) {
    Instant next = allowance.nextCollection();
    if (next.isAfter(now()) && !next.equals(saidWaitingUntil)) {
      saidWaitingUntil = next;
      allowance.notice(now()).map(CollectionNotice::describe).ifPresent(this::say);
    }
  }

  private void collect(Credentials credentials, ReservationMeter meter) {
    Map<CollectionSource, Instant> lastRead =
        Maps.toMap(
            sources,
            source ->
                requireNonNullElse(attempts.lastSuccess(source, SourceView.JOBS), Instant.EPOCH));
    Instant previous = lastRead.values().stream().max(Comparator.naturalOrder()).orElse(now());
    Map<CollectionSource, ViewReader> reachable = collectTotals(credentials, meter, lastRead);
    meter.reconcile(
        previous.equals(Instant.EPOCH) ? now().minus(settings.collect().interval()) : previous);
    reachable.entrySet().stream()
        .findFirst()
        .ifPresent(
            through -> {
              collectCapacity(through.getKey(), through.getValue());
              collectInvoice(through.getKey(), through.getValue());
              collectPrices(through.getKey(), credentials);
            });
    if (!settings.collect().scale().textInterval().isZero()) {
      new TextCollection(store, intake, settings, now()).run(reachable, parallel);
    }
    if (settings.collect().savingsMetadata()) {
      MetadataCollection metadata = new MetadataCollection(store, settings, attempts, sources);
      parallel.forEach(
          reachable.entrySet(), source -> metadata.run(source.getKey(), source.getValue(), now()));
    }
  }

  /**
   * An empty span tells readers that a source exists, so that until it is read, totals do not pass
   * for complete. Sources that have left the config take their problems and empty spans with them.
   */
  private void register(Handle handle, List<Feed> feeds) {
    handle
        .createUpdate(Sql.file("ingest/collect/forget-statuses"))
        .bind("sources", feeds.stream().map(Feed::source).collect(Collectors.joining("\n")))
        .execute();
    for (SourceView view :
        Sets.complementOf(feeds.stream().map(Feed::view).toList(), SourceView.class)) {
      if (view.optional()) {
        handle.createUpdate(Sql.file("ingest/collect/forget-view")).bind("view", view).execute();
      }
    }
    handle.execute(Sql.file("ingest/collect/forget-empty-spans"));
    sources.forEach(
        source ->
            CollectedRanges.add(
                handle, source.span(Range.closedOpen(Instant.EPOCH, Instant.EPOCH))));
  }

  /**
   * Returns the sources that could be read, in their order. Organizations go first and alone, so
   * that an older reading of an hour never replaces a newer, and their own projects can go in
   * parallel. Those read longest ago go first, in case the allowance does not reach them all.
   */
  private Map<CollectionSource, ViewReader> collectTotals(
      Credentials credentials, ReservationMeter meter, Map<CollectionSource, Instant> lastRead) {
    Map<CollectionSource, ViewReader> read = new ConcurrentHashMap<>();
    Consumer<CollectionSource> step =
        source -> {
          BigQueryClient warehouse =
              new BigQueryClient(
                  settings.collect(), credentials, source.runIn(), retries.settings());
          ViewReader reader = new ViewReader(store, warehouse, retries, meter, now());
          if (collect(source, reader)) {
            read.put(source, reader);
          }
        };
    List<CollectionSource> stalestFirst =
        sources.stream().sorted(Comparator.comparing(lastRead::get)).toList();
    stalestFirst.stream().filter(source -> source.organization() != null).forEach(step);
    parallel.forEach(
        stalestFirst.stream().filter(source -> source.organization() == null).toList(), step);
    Map<CollectionSource, ViewReader> inOrder = new LinkedHashMap<>();
    sources.stream()
        .filter(read::containsKey)
        .forEach(source -> inOrder.put(source, read.get(source)));
    return inOrder;
  }

  /** Says whether its jobs or its sizes could be read. */
  private boolean collect(CollectionSource source, ViewReader reader) {
    Instant now = reader.now();
    BigQueryClient warehouse = reader.warehouse();
    ViewStatus last = attempts.last(source.name(), SourceView.JOBS);
    JobCollection jobs =
        new JobCollection(
            store, intake, settings, reader, source, message -> report(source, message));
    DueViewReader reads = new DueViewReader(attempts, settings, source, warehouse, now);
    boolean hasJobs =
        reads.attempt(
            SourceView.JOBS,
            () -> {
              jobs.run(now, last);
              return jobs.foundJobs()
                  ? null
                  : ErrorDiagnosis.noJobs(source, warehouse.datasetLocations(source.project()));
            });
    progress.remove(source.name());
    StorageCollection storage = new StorageCollection(store, reader, source);
    boolean hasSizes = reads.daily(SourceView.TABLE_STORAGE, storage::tables);
    if (hasSizes) {
      reads.daily(SourceView.SCHEMATA_OPTIONS, at -> storage.models(at, parallel));
    }
    return hasJobs || hasSizes;
  }

  private void collectCapacity(CollectionSource through, ViewReader reader) {
    for (CollectionSource admin : adminProjects(through)) {
      Instant now = now();
      CapacityCollection capacity = new CapacityCollection(store, reader, admin, now);
      DueViewReader reads = new DueViewReader(attempts, settings, admin, reader.warehouse(), now);
      reads.ifDue(SourceView.CAPACITY_COMMITMENT_CHANGES, capacity::commitments);
      reads.ifDue(SourceView.RESERVATIONS_TIMELINE, capacity::reservations);
    }
  }

  /** Its status goes by the table's name, so that another table is read from the start. */
  private void collectInvoice(CollectionSource through, ViewReader reader) {
    BillingExport export = settings.collect().billingExport();
    Instant now = now();
    if (export == null || !attempts.isDue(export.name(), SourceView.BILLING_EXPORT, now)) {
      return;
    }
    CollectionSource source = through.at(new ProjectLocation(export.project(), export.location()));
    ViewStatus last = attempts.last(export.name(), SourceView.BILLING_EXPORT);
    CollectionProblem problem = null;
    try {
      new InvoiceCollection(store, reader, source, export, now)
          .run(settings.collect().backfillDays(), last == null ? null : last.succeededAt());
    } catch (RuntimeException e) {
      problem =
          ErrorDiagnosis.of(
                  source, SourceView.BILLING_EXPORT, reader.warehouse(), settings.collect())
              .explain(GoogleError.of(e), export);
    }
    attempts.record(export.name(), SourceView.BILLING_EXPORT, now, problem);
  }

  private void collectPrices(CollectionSource through, Credentials credentials) {
    Instant now = now();
    if (settings.collect().readsCatalog()
        && attempts.isDue(PriceCollection.SOURCE, SourceView.PRICE_CATALOG, now)) {
      PriceCollection prices =
          new PriceCollection(
              store, settings.collect().catalogEndpoint(), credentials, through.runIn());
      attempts.record(PriceCollection.SOURCE, SourceView.PRICE_CATALOG, now, prices.run());
    }
  }

  private void report(CollectionSource source, String message) {
    progress.merge(
        source.name(), List.of(message), (earlier, latest) -> List.of(earlier.get(0), message));
    say(message);
  }

  private synchronized void say(String message) {
    log.accept(message);
  }

  private Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MICROS);
  }
}
