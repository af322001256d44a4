package dev.querytab.ingest.collect;

import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import dev.querytab.config.BillingExport;
import dev.querytab.config.CollectSettings;
import dev.querytab.config.Settings;
import dev.querytab.ingest.rows.ProjectLocation;
import dev.querytab.store.Store;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries all that a collection would read, by dry runs and listings, which are free. */
public final class AccessProbe {
  /**
   * What came of one try.
   *
   * @param problem null if it worked; a remark if it could not be tried
   */
  public record Result(
      String source, String subject, boolean required, @Nullable CollectionProblem problem) {
    /** A warning, since collection goes on. */
    static Result of(CollectionNotice notice) {
      return new Result(
          notice.source(),
          notice.subject(),
          false,
          new CollectionProblem(CollectionProblem.Kind.OTHER, notice.text(), "", notice.fix()));
    }
  }

  private static final Pattern BOUND = Pattern.compile("@(\\w+_(from|until))\\b");

  private final Settings settings;
  private final CollectSettings collect;
  private final Instant now;

  /** The least that a collection reads at once is a day, and today is not yet whole. */
  private final Range<Instant> yesterday;

  public AccessProbe(Settings settings, Clock clock) {
    this.settings = settings;
    this.collect = settings.collect();
    this.now = clock.instant();
    Instant midnight = now.truncatedTo(ChronoUnit.DAYS);
    this.yesterday = Range.closedOpen(midnight.minus(1, ChronoUnit.DAYS), midnight);
  }

  /** The store names the administration projects. With no source, no credentials are looked for. */
  public List<Result> run(Store store) {
    List<CollectionSource> sources = CollectionSource.all(collect);
    if (sources.isEmpty()) {
      return List.of();
    }
    Credentials credentials;
    try {
      credentials = BigQueryClient.Login.STANDARD.credentials(collect);
      if (credentials instanceof GoogleCredentials google) {
        google.createScoped("https://www.googleapis.com/auth/bigquery").refresh();
      }
    } catch (IOException e) {
      return List.of(
          new Result(
              "Google",
              "credentials",
              true,
              ErrorDiagnosis.noCredentials(String.valueOf(e.getMessage()))));
    }
    List<Result> results =
        new ArrayList<>(List.of(new Result("Google", "credentials", true, null)));
    Map<CollectionSource, List<Result>> bySource = new ConcurrentHashMap<>();
    new ParallelProjects(collect.scale().parallel())
        .forEach(
            sources,
            source -> bySource.put(source, views(store, source, connect(source, credentials))));
    sources.forEach(source -> results.addAll(bySource.getOrDefault(source, List.of())));
    // As in a collection, the rest is asked through the first source that works.
    CollectionSource through =
        sources.stream()
            .filter(source -> bySource.getOrDefault(source, List.of()).size() > 1)
            .findFirst()
            .orElse(sources.get(0));
    BigQueryClient warehouse = connect(through, credentials);
    for (CollectionSource admin : CapacityCollection.adminProjects(store, collect, through)) {
      results.add(view(admin.query(SourceView.RESERVATIONS_TIMELINE), warehouse));
      results.add(view(admin.query(SourceView.CAPACITY_COMMITMENT_CHANGES), warehouse));
    }
    BillingExport export = collect.billingExport();
    if (export != null) {
      results.add(
          export(
              export,
              through.at(new ProjectLocation(export.project(), export.location())),
              warehouse));
    }
    if (collect.readsCatalog()) {
      results.add(
          new Result(
              PriceCollection.SOURCE,
              SourceView.PRICE_CATALOG.subject(),
              false,
              new PriceCollection(store, collect.catalogEndpoint(), credentials, through.runIn())
                  .probe()));
    }
    results.addAll(notices(store));
    return results;
  }

  /** Only a query that has run shows whether ours run in a reservation. */
  private List<Result> notices(Store store) {
    List<Result> results =
        new ArrayList<>(
            Lists.transform(
                store.read(handle -> CollectionNotice.ofCollections(handle, settings, now)),
                Result::of));
    if (results.stream()
        .noneMatch(result -> result.subject().equals(ReservationAllowance.SUBJECT))) {
      results.add(
          new Result(
              ReservationAllowance.SOURCE,
              ReservationAllowance.SUBJECT,
              false,
              new CollectionProblem(
                  CollectionProblem.Kind.REMARK,
                  "None has lately been seen to run in a reservation that autoscales. "
                      + ReservationAllowance.limit(settings)
                      + " To avoid that, set collect.run-in to a project that is billed on demand.",
                  "",
                  null)));
    }
    return results;
  }

  private BigQueryClient connect(CollectionSource source, Credentials credentials) {
    return new BigQueryClient(collect, credentials, source.runIn(), Retries.STANDARD.settings());
  }

  /** Where no query can be run, every view would only repeat that. */
  private List<Result> views(Store store, CollectionSource source, BigQueryClient warehouse) {
    Result canRun =
        named(
            "running queries in " + source.runIn(),
            true,
            view(source.query(SourceView.JOBS, "nothing"), warehouse));
    List<Result> results = new ArrayList<>(List.of(canRun));
    if (canRun.problem() != null) {
      return results;
    }
    // An organization's views that go by project are tried in the project that runs the queries.
    for (SourceView view : source.views(collect)) {
      results.add(
          switch (view) {
            case JOBS -> view(JobQuery.of(store, source, settings, yesterday), warehouse);
            case JOB_STAGES -> view(source.query(view).with("job_ids", List.of("none")), warehouse);
            case PARTITIONS -> partitions(source, warehouse);
            default -> view(source.query(view), warehouse);
          });
    }
    if (source.organization() != null && !collect.scale().textInterval().isZero()) {
      results.add(
          named(
              "SQL text",
              false,
              view(source.forProject(source.project()).query(SourceView.JOBS), warehouse)));
    }
    return results;
  }

  private static Result named(String subject, boolean required, Result result) {
    return new Result(result.source(), subject, required && result.required(), result.problem());
  }

  private Result view(ViewQuery query, BigQueryClient warehouse) {
    try {
      return dryRun(query, query.source().name(), warehouse);
    } catch (RuntimeException e) {
      return failed(query.source(), query.view(), warehouse, e);
    }
  }

  private Result partitions(CollectionSource source, BigQueryClient warehouse) {
    try {
      return warehouse
          .anyDataset(source.project(), source.location())
          .map(dataset -> view(source.partitions(dataset, "none"), warehouse))
          .orElse(
              new Result(
                  source.name(),
                  SourceView.PARTITIONS.subject(),
                  false,
                  new CollectionProblem(
                      CollectionProblem.Kind.REMARK,
                      source.project() + " shows no dataset here to try it on.",
                      "",
                      null)));
    } catch (RuntimeException e) {
      return failed(source, SourceView.PARTITIONS, warehouse, e);
    }
  }

  private Result failed(
      CollectionSource source, SourceView view, BigQueryClient warehouse, RuntimeException cause) {
    return new Result(
        source.name(),
        view.subject(),
        !view.optional(),
        ErrorDiagnosis.of(source, view, warehouse, collect)
            .explain(GoogleError.of(cause), () -> warehouse.datasetLocations(source.project())));
  }

  private Result export(BillingExport export, CollectionSource source, BigQueryClient warehouse) {
    try {
      return dryRun(
          InvoiceCollection.query("billing-export", source, export), export.name(), warehouse);
    } catch (RuntimeException e) {
      return new Result(
          export.name(),
          SourceView.BILLING_EXPORT.subject(),
          false,
          ErrorDiagnosis.of(source, SourceView.BILLING_EXPORT, warehouse, collect)
              .explain(GoogleError.of(e), export));
    }
  }

  /** Throws what BigQuery refuses, and what the cap would. */
  private Result dryRun(ViewQuery query, String name, BigQueryClient warehouse) {
    MissingColumns missing = new MissingColumns(query.view(), List.of());
    warehouse.requireUnderCap(
        Retries.STANDARD.run(() -> missing.send(forOneDay(query), warehouse::estimate)));
    String subject = query.view().subject();
    return missing.names().isEmpty()
        ? new Result(name, subject, !query.view().optional(), null)
        : Result.of(new CollectionNotice(name, subject, missing.describe(), null));
  }

  private ViewQuery forOneDay(ViewQuery query) {
    ViewQuery dated = query;
    for (MatchResult bound : BOUND.matcher(query.sql()).results().toList()) {
      dated =
          dated.with(
              bound.group(1),
              bound.group(2).equals("from")
                  ? yesterday.lowerEndpoint()
                  : yesterday.upperEndpoint());
    }
    return dated;
  }
}
