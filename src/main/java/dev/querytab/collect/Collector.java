package dev.querytab.collect;

import com.google.auth.Credentials;
import com.google.cloud.bigquery.BigQueryException;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import dev.querytab.catalog.StreamedDay;
import dev.querytab.config.Settings;
import dev.querytab.store.Intake;
import dev.querytab.store.Spans;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Collects every source. The schedule and the collect command both come here. */
public final class Collector {
  /** An optional view may be billed for what it read before it failed, so it waits this long. */
  private static final Duration OPTIONAL_RETRY_WAIT = Duration.ofHours(6);

  private final Store store;
  private final Settings settings;
  private final List<Source> sources;
  private final Warehouse.Login login;
  private final Retries retries;
  private final Clock clock;
  private final Consumer<String> log;
  private final Intake intake;

  private final List<String> progress = new CopyOnWriteArrayList<>();
  private final Map<String, String> logged = new HashMap<>();

  public Collector(
      Store store,
      Settings settings,
      Warehouse.Login login,
      Retries retries,
      Clock clock,
      Consumer<String> log) {
    this.store = store;
    this.settings = settings;
    this.sources = Source.all(settings.collect());
    this.login = login;
    this.retries = retries;
    this.clock = clock;
    this.log = log;
    this.intake = new Intake(settings);
  }

  public static Collector standard(Store store, Settings settings, Consumer<String> log) {
    return new Collector(
        store,
        settings,
        Warehouse.Login.standard(settings.collect()),
        Retries.STANDARD,
        Clock.systemUTC(),
        log);
  }

  public List<Source> sources() {
    return sources;
  }

  /** Those that the settings ask for. */
  public List<View> views() {
    return Stream.of(View.values())
        .filter(view -> !view.optional() || settings.collect().savingsMetadata())
        .toList();
  }

  /** The cost of the backfill under way, and how far it has come; empty if there is none. */
  public List<String> progress() {
    return List.copyOf(progress);
  }

  /** Of the sources now configured. */
  public List<ViewStatus> statuses() {
    Set<String> names = sources.stream().map(Source::name).collect(Collectors.toSet());
    return store.read(ViewStatus::all).stream()
        .filter(status -> names.contains(status.source()))
        .toList();
  }

  /** Does nothing, and returns false, if a collection is already under way. */
  public boolean collect() {
    ReentrantLock running = store.collecting();
    if (!running.tryLock()) {
      return false;
    }
    try {
      store.write(this::register);
      Credentials credentials = login.credentials();
      Map<Source, Warehouse> reachable = new LinkedHashMap<>();
      for (Source source : sources) {
        Warehouse warehouse =
            new Warehouse(settings.collect(), credentials, source.runIn(), retries.settings());
        if (collect(source, warehouse)) {
          reachable.put(source, warehouse);
        }
      }
      if (settings.collect().savingsMetadata()) {
        reachable.forEach(this::collectCatalog);
      }
    } catch (IOException e) {
      sources.forEach(
          source ->
              record(
                  source,
                  View.JOBS,
                  clock.instant(),
                  Diagnosis.noCredentials(String.valueOf(e.getMessage()))));
    } finally {
      progress.clear();
      running.unlock();
    }
    return true;
  }

  /**
   * An empty span tells readers that a source exists, so that until it is read, totals do not pass
   * for complete. Sources that have left the config take their problems and empty spans with them.
   */
  private void register(Handle handle) {
    handle
        .createUpdate(Sql.file("collect/forget-statuses"))
        .bind("sources", sources.stream().map(Source::name).collect(Collectors.joining("\n")))
        .execute();
    for (View view : Sets.complementOf(views(), View.class)) {
      handle.createUpdate(Sql.file("collect/forget-view")).bind("view", view).execute();
    }
    handle.execute(Sql.file("collect/forget-empty-spans"));
    sources.forEach(
        source -> Spans.add(handle, source.span(Range.closedOpen(Instant.EPOCH, Instant.EPOCH))));
  }

  /** Says whether its jobs or its sizes could be read. */
  private boolean collect(Source source, Warehouse warehouse) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    ViewStatus last = status(source, View.JOBS);
    JobCollection jobs =
        new JobCollection(store, intake, settings, warehouse, retries, source, this::report);
    boolean hasJobs =
        attempt(
            source,
            View.JOBS,
            now,
            warehouse,
            () -> {
              jobs.run(now, last);
              return jobs.foundJobs()
                  ? null
                  : Diagnosis.noJobs(source, datasetLocations(source, warehouse));
            });
    progress.clear();
    StorageCollection storage = new StorageCollection(store, warehouse, retries, source);
    boolean hasSizes = daily(source, View.TABLE_STORAGE, now, warehouse, storage::tables);
    if (hasSizes) {
      daily(source, View.SCHEMATA_OPTIONS, now, warehouse, storage::models);
    }
    return hasJobs || hasSizes;
  }

  /** A view is left unread while the store lacks what chooses its projects, tables or jobs. */
  private void collectCatalog(Source source, Warehouse warehouse) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    List<View> due =
        views().stream()
            .filter(view -> view.optional() && isDue(status(source, view), now))
            .toList();
    if (due.isEmpty()) {
      return;
    }
    CatalogCollection catalog = new CatalogCollection(store, warehouse, retries, source, now);
    BiConsumer<View, Runnable> read =
        (view, step) -> {
          if (due.contains(view)) {
            attempt(
                source,
                view,
                now,
                warehouse,
                () -> {
                  step.run();
                  return null;
                });
          }
        };
    boolean hasSizes = lastSuccess(source, View.TABLE_STORAGE) != null;
    if (source.organization() == null || hasSizes) {
      List<String> projects =
          catalog.projects().stream()
              .filter(
                  project -> source.organization() == null || !isListed(project, source.location()))
              .toList();
      BiConsumer<View, Consumer<String>> readEach =
          (view, step) -> read.accept(view, () -> CatalogCollection.forEach(projects, step));
      readEach.accept(View.COLUMNS, catalog::layouts);
      readEach.accept(View.TABLE_OPTIONS, catalog::options);
      readEach.accept(
          View.STREAMING_TIMELINE,
          project ->
              catalog.streaming(project, View.STREAMING_TIMELINE, StreamedDay.Api.INSERT_ALL));
      readEach.accept(
          View.WRITE_API_TIMELINE,
          project ->
              catalog.streaming(project, View.WRITE_API_TIMELINE, StreamedDay.Api.STORAGE_WRITE));
      List<CatalogCollection.Table> tables = catalog.largestPartitioned(projects);
      if (!tables.isEmpty() || (hasSizes && lastSuccess(source, View.COLUMNS) != null)) {
        readEach.accept(View.PARTITIONS, project -> catalog.partitions(project, tables));
      }
    }
    ViewStatus jobs = status(source, View.JOBS);
    if (jobs != null && !jobs.failed()) {
      read.accept(View.JOB_STAGES, () -> catalog.plans(lastSuccess(source, View.JOB_STAGES)));
    }
  }

  private static boolean isDue(@Nullable ViewStatus last, Instant now) {
    return last == null
        || (last.failed()
            ? !last.attemptedAt().plus(OPTIONAL_RETRY_WAIT).isAfter(now)
            : last.attemptedAt().isBefore(now.truncatedTo(ChronoUnit.DAYS)));
  }

  private boolean isListed(String project, String location) {
    return sources.stream()
        .anyMatch(
            other -> project.equals(other.onlyProject()) && other.location().equals(location));
  }

  /** Tries at each collection until it has worked today, and says whether it has. */
  private boolean daily(
      Source source, View view, Instant now, Warehouse warehouse, Consumer<Instant> step) {
    Instant last = lastSuccess(source, view);
    if (last != null && !last.isBefore(now.truncatedTo(ChronoUnit.DAYS))) {
      return true;
    }
    return attempt(
        source,
        view,
        now,
        warehouse,
        () -> {
          step.accept(now);
          return null;
        });
  }

  private boolean attempt(
      Source source,
      View view,
      Instant now,
      Warehouse warehouse,
      Supplier<@Nullable Problem> step) {
    Problem problem;
    try {
      problem = step.get();
    } catch (RuntimeException e) {
      Diagnosis diagnosis =
          new Diagnosis(source, view, warehouse.member(), settings.collect().maxBytesBilled());
      problem = diagnosis.explain(Failure.of(e), () -> datasetLocations(source, warehouse));
    }
    return record(source, view, now, problem);
  }

  /** The log gets each new problem once, not at every collection. */
  private boolean record(Source source, View view, Instant now, @Nullable Problem problem) {
    ViewStatus before = status(source, view);
    boolean worked = problem == null || problem.kind() == Problem.Kind.NO_JOBS;
    ViewStatus status =
        new ViewStatus(
            source.name(),
            view,
            now,
            worked ? now : before == null ? null : before.succeededAt(),
            problem);
    store.write(status::save);
    String description = status.describe();
    if (!description.equals(logged.put(source.name() + view, description))) {
      log.accept(description);
    }
    return worked;
  }

  private void report(String message) {
    if (progress.size() > 1) {
      progress.set(1, message);
    } else {
      progress.add(message);
    }
    log.accept(message);
  }

  private static @Nullable Set<String> datasetLocations(Source source, Warehouse warehouse) {
    try {
      return warehouse.datasetLocations(source.project());
    } catch (BigQueryException e) {
      return null;
    }
  }

  private @Nullable Instant lastSuccess(Source source, View view) {
    ViewStatus status = status(source, view);
    return status == null ? null : status.succeededAt();
  }

  private @Nullable ViewStatus status(Source source, View view) {
    return store.read(ViewStatus::all).stream()
        .filter(status -> status.source().equals(source.name()) && status.view() == view)
        .findFirst()
        .orElse(null);
  }
}
