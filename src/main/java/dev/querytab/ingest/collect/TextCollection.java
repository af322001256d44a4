package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import dev.querytab.config.CollectSettings;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.ProjectId;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.BatchContext;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * Fetches the SQL text that an organization's view and the hourly sums come without, from the view
 * of each project that the stored jobs name. It affects no total.
 */
record TextCollection(Store store, JobEnricher enricher, Settings settings, Instant now) {
  private static final Duration REFUSAL_WAIT = Duration.ofDays(1);

  /** Keeps a request far below Google's 10 MB. */
  private static final int MAX_IDS = 10_000;

  /** The creation times, within one week, of a project's queries that lack their text. */
  record Wanted(String project, LocalDate week, @Nested StoredWindow window) {}

  private record Fetch(CollectionSource source, ViewReader reader, Range<Instant> created) {}

  void run(Map<CollectionSource, ViewReader> reachable) {
    List<CollectionSource> textless =
        reachable.keySet().stream()
            .filter(source -> source.organization() != null || source.rollsUp(settings.collect()))
            .toList();
    for (String location : textless.stream().map(CollectionSource::location).distinct().toList()) {
      Map<@Nullable String, CollectionSource> byProject = new HashMap<>();
      textless.stream()
          .filter(source -> source.location().equals(location))
          .forEach(source -> byProject.put(source.onlyProject(), source));
      CollectionSource organization = byProject.get(null);
      ListMultimap<LocalDate, Fetch> weeks = LinkedListMultimap.create();
      for (Wanted wanted : wanted(location)) {
        CollectionSource through = byProject.getOrDefault(wanted.project(), organization);
        if (through != null) {
          CollectionSource source =
              CollectionSource.ofProject(wanted.project(), location, through.runIn());
          ViewReader reader = requireNonNull(reachable.get(through));
          weeks.put(wanted.week(), new Fetch(source, reader, wanted.window().range()));
        }
      }
      fetchAll(location, weeks);
    }
  }

  /** Newest week first. */
  private List<Wanted> wanted(String location) {
    return store.read(
        handle ->
            handle
                .createQuery(Sql.file("ingest/collect/wanting-text"))
                .bind("location", location)
                .bind("oldest", CollectSettings.oldestKept(now))
                .bind("triedBefore", now.minus(settings.collect().scale().textInterval()))
                .bind("refusedBefore", now.minus(REFUSAL_WAIT))
                .mapTo(Wanted.class)
                .list());
  }

  /** A project that fails is not asked for its older weeks. */
  private void fetchAll(String location, ListMultimap<LocalDate, Fetch> weeks) {
    Map<String, TextSource> failed = new ConcurrentHashMap<>();
    Map<String, Instant> oldest = new HashMap<>();
    for (Collection<Fetch> week : weeks.asMap().values()) {
      List<Fetch> fetches =
          week.stream().filter(fetch -> !failed.containsKey(fetch.source().project())).toList();
      fetches.forEach(it -> oldest.put(it.source().project(), it.created().lowerEndpoint()));
      if (!fetches.isEmpty()) {
        fetchWeek(location, fetches, failure -> failed.putIfAbsent(failure.project(), failure));
      }
    }
    oldest.forEach(
        (project, from) -> {
          TextSource outcome =
              failed.getOrDefault(project, new TextSource(project, location, false, null));
          CollectionStatusDao.write(store, dao -> dao.saveTextSource(outcome, from, now));
        });
  }

  /**
   * All projects share one write. A write moves its jobs to the end of the table, so one for each
   * project would also leave the table out of the order of time, which quick reads depend on.
   */
  private void fetchWeek(String location, List<Fetch> fetches, Consumer<TextSource> onFailure) {
    try (SharedBatch batch = new SharedBatch(() -> new JobBatch(store, enricher))) {
      ForEach.inParallel(
          settings.collect(),
          fetches,
          fetch -> {
            try {
              // The id goes into SQL as an identifier, and may have come from an imported file.
              ProjectId.parse(fetch.source().project());
              CappedRead.inHalves(
                  fetch.created(),
                  ChronoUnit.HOURS,
                  created -> read(fetch.source(), fetch.reader(), created, batch));
            } catch (RuntimeException e) {
              onFailure.accept(failure(fetch, e));
            }
          });
      Instant since = Collections.min(Lists.transform(fetches, it -> it.created().lowerEndpoint()));
      // Some project's view may lack the labels, which the stored jobs then keep.
      BatchContext context =
          new BatchContext(null, location, BatchContext.LocationSource.KNOWN, false, true, true);
      batch.use(jobs -> jobs.commitToKnown(context, since));
    } catch (RuntimeException e) {
      fetches.forEach(fetch -> onFailure.accept(failure(fetch, e)));
    }
  }

  private static TextSource failure(Fetch fetch, RuntimeException e) {
    CollectionSource source = fetch.source();
    CollectionProblem problem =
        ErrorDiagnosis.of(source, SourceView.JOBS, fetch.reader().client(), e).explain(() -> null);
    boolean refused = problem.kind() == CollectionProblem.Kind.MISSING_ROLE;
    String summary = refused ? "The account may not list its jobs." : problem.summary();
    return new TextSource(source.project(), source.location(), refused, summary);
  }

  /** In roll-up mode only the jobs that are stored singly need text, so those are named. */
  private void read(
      CollectionSource source, ViewReader reader, Range<Instant> created, SharedBatch batch) {
    ViewQuery query;
    if (source.rollsUp(settings.collect())) {
      Instant from = created.lowerEndpoint();
      Instant until = created.upperEndpoint();
      List<String> ids =
          StoredFactsDao.read(
              store,
              dao ->
                  dao.costliestJobsWithoutText(
                      source.project(), source.location(), from, until, MAX_IDS));
      if (ids.isEmpty()) {
        return;
      }
      query = source.query(SourceView.JOBS, "job-texts").with("job_ids", ids);
    } else {
      query = source.query(SourceView.JOBS);
    }
    reader
        .retries()
        .run(Executors.callable(() -> addText(reader, query.during("created", created), batch)));
  }

  /** An unreadable row was counted with the jobs, and here only stays without its text. */
  private static void addText(ViewReader reader, ViewQuery query, SharedBatch batch) {
    UnreadableRows skipped = new UnreadableRows(query);
    Function<ExportRow, Stream<Job>> parser = row -> skipped.parse(row, JobRows::read).stream();
    reader
        .run(query)
        .forEach(rows -> batch.use(jobs -> jobs.add(() -> rows.stream().flatMap(parser).toList())));
  }
}
