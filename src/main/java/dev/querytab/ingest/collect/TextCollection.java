package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Range;
import dev.querytab.config.CollectSettings;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ExportRow;
import dev.querytab.ingest.rows.JobRows;
import dev.querytab.model.facts.Job;
import dev.querytab.model.facts.ProjectId;
import dev.querytab.store.Sql;
import dev.querytab.store.Store;
import dev.querytab.store.jobs.JobBatch;
import dev.querytab.store.jobs.JobEnricher;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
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
  record Wanted(String project, @Nested StoredWindow window) {}

  void run(Map<CollectionSource, ViewReader> reachable) {
    List<CollectionSource> textless =
        reachable.keySet().stream()
            .filter(source -> source.organization() != null || source.rollsUp(settings.collect()))
            .toList();
    List<Runnable> fetches = new ArrayList<>();
    for (String location : textless.stream().map(CollectionSource::location).distinct().toList()) {
      Map<@Nullable String, CollectionSource> byProject = new HashMap<>();
      textless.stream()
          .filter(source -> source.location().equals(location))
          .forEach(source -> byProject.put(source.onlyProject(), source));
      CollectionSource organization = byProject.get(null);
      ListMultimap<String, Wanted> wanted = Multimaps.index(wanted(location), Wanted::project);
      for (String project : wanted.keySet()) {
        CollectionSource through = byProject.getOrDefault(project, organization);
        if (through != null) {
          CollectionSource source = CollectionSource.ofProject(project, location, through.runIn());
          ViewReader reader = requireNonNull(reachable.get(through));
          fetches.add(() -> fetch(source, reader, wanted.get(project)));
        }
      }
    }
    ForEach.inParallel(settings.collect(), fetches, Runnable::run);
  }

  /** By project, newest first. */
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

  private void fetch(CollectionSource source, ViewReader reader, List<Wanted> weeks) {
    boolean refused = false;
    String failure = null;
    try {
      // The id goes into SQL as an identifier, and may have come from an imported file.
      ProjectId.parse(source.project());
      for (Wanted week : weeks) {
        CappedRead.inHalves(
            week.window().range(), ChronoUnit.HOURS, created -> read(source, reader, created));
      }
    } catch (RuntimeException e) {
      CollectionProblem problem =
          ErrorDiagnosis.of(source, SourceView.JOBS, reader.client(), e).explain(() -> null);
      refused = problem.kind() == CollectionProblem.Kind.MISSING_ROLE;
      failure = refused ? "The account may not list its jobs." : problem.summary();
    }
    TextSource outcome = new TextSource(source.project(), source.location(), refused, failure);
    Instant oldest = weeks.get(weeks.size() - 1).window().fromAt();
    CollectionStatusDao.write(store, dao -> dao.saveTextSource(outcome, oldest, now));
  }

  /** In roll-up mode only the jobs that are stored singly need text, so those are named. */
  private void read(CollectionSource source, ViewReader reader, Range<Instant> created) {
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
    reader.retries().run(Executors.callable(() -> addText(reader, query, created)));
  }

  /** An unreadable row was counted with the jobs, and here only stays without its text. */
  private void addText(ViewReader reader, ViewQuery query, Range<Instant> created) {
    UnreadableRows skipped = new UnreadableRows(query);
    try (JobBatch batch = new JobBatch(store, enricher)) {
      Function<ExportRow, Stream<Job>> parser = row -> skipped.parse(row, JobRows::read).stream();
      reader
          .run(query.during("created", created))
          .forEach(rows -> batch.add(() -> rows.stream().flatMap(parser).toList()));
      batch.commitToKnown(reader.jobContext(query), created.lowerEndpoint());
    }
  }
}
