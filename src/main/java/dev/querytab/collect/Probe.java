package dev.querytab.collect;

import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.cloud.bigquery.QueryParameterValue;
import com.google.common.collect.Range;
import dev.querytab.config.BillingExport;
import dev.querytab.config.CollectSettings;
import dev.querytab.config.Settings;
import dev.querytab.rows.ProjectLocation;
import dev.querytab.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tries all that a collection would read, by dry runs and listings, which are free. */
public final class Probe {
  /**
   * What came of one try.
   *
   * @param problem null if it worked; a remark if it could not be tried
   */
  public record Result(
      String source, String subject, boolean required, @Nullable Problem problem) {}

  private static final Pattern PARAMETER = Pattern.compile("(?<!@)@(\\w+)");

  private final Settings settings;
  private final CollectSettings collect;
  private final Warehouse.Login login;
  private final Retries retries;
  private final Instant now = Instant.now();

  public Probe(Settings settings, Warehouse.Login login, Retries retries) {
    this.settings = settings;
    this.collect = settings.collect();
    this.login = login;
    this.retries = retries;
  }

  /** The store names the administration projects. With no source, no credentials are looked for. */
  public List<Result> run(Store store) {
    List<Source> sources = Source.all(collect);
    if (sources.isEmpty()) {
      return List.of();
    }
    Credentials credentials;
    try {
      credentials = login.credentials();
      if (credentials instanceof GoogleCredentials google) {
        google.createScoped("https://www.googleapis.com/auth/bigquery").refresh();
      }
    } catch (IOException e) {
      return List.of(
          new Result(
              "Google",
              "credentials",
              true,
              Diagnosis.noCredentials(String.valueOf(e.getMessage()))));
    }
    List<Result> results =
        new ArrayList<>(List.of(new Result("Google", "credentials", true, null)));
    Map<Source, List<Result>> bySource = new ConcurrentHashMap<>();
    new Parallel(collect.scale().parallel())
        .forEach(
            sources, source -> bySource.put(source, views(source, connect(source, credentials))));
    sources.forEach(source -> results.addAll(bySource.getOrDefault(source, List.of())));
    // As in a collection, the rest is asked through the first source that works.
    Source through =
        sources.stream()
            .filter(source -> bySource.getOrDefault(source, List.of()).size() > 1)
            .findFirst()
            .orElse(sources.get(0));
    Warehouse warehouse = connect(through, credentials);
    for (ProjectLocation place : CapacityCollection.adminProjects(store, collect, sources)) {
      results.add(view(through.at(place), View.RESERVATIONS_TIMELINE, warehouse));
      results.add(view(through.at(place), View.CAPACITY_COMMITMENT_CHANGES, warehouse));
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
              View.PRICE_CATALOG.subject(),
              false,
              new PriceCollection(store, collect.catalogEndpoint(), credentials, through.runIn())
                  .probe()));
    }
    return results;
  }

  private Warehouse connect(Source source, Credentials credentials) {
    return new Warehouse(collect, credentials, source.runIn(), retries.settings());
  }

  /** Where no query can be run, every view would only repeat that. */
  private List<Result> views(Source source, Warehouse warehouse) {
    Problem cannotRun =
        Diagnosis.attempt(
            source,
            View.JOBS,
            warehouse,
            collect,
            () -> dryRun(source, warehouse, Source.text("nothing")));
    List<Result> results =
        new ArrayList<>(
            List.of(
                new Result(
                    source.name(), "running queries in " + source.runIn(), true, cannotRun)));
    if (cannotRun == null) {
      source.views(collect).forEach(view -> results.add(view(source, view, warehouse)));
      if (source.organization() != null && !collect.scale().textInterval().isZero()) {
        Source own = source.forProject(source.project());
        results.add(
            new Result(
                own.name(),
                "SQL text",
                false,
                Diagnosis.attempt(
                    own,
                    View.JOBS,
                    warehouse,
                    collect,
                    () -> dryRun(own, warehouse, own.sql(View.JOBS)))));
      }
    }
    return results;
  }

  /** An organization's views that go by project are tried in the project that runs the queries. */
  private Result view(Source source, View view, Warehouse warehouse) {
    return new Result(
        source.name(),
        view.subject(),
        !view.optional(),
        Diagnosis.attempt(
            source,
            view,
            warehouse,
            collect,
            () ->
                switch (view) {
                  case JOBS -> {
                    JobQuery query =
                        JobQuery.of(
                            source,
                            settings,
                            Range.closedOpen(now.minus(Duration.ofHours(1)), now));
                    retries.run(() -> warehouse.estimate(source, query.sql(), query.parameters()));
                    yield null;
                  }
                  case PARTITIONS -> {
                    Optional<String> dataset =
                        warehouse.anyDataset(source.project(), source.location());
                    yield dataset.isPresent()
                        ? dryRun(source, warehouse, source.partitionsSql(dataset.get()))
                        : new Problem(
                            Problem.Kind.REMARK,
                            source.project() + " shows no dataset here to try it on.",
                            "",
                            null);
                  }
                  default -> dryRun(source, warehouse, source.sql(view));
                }));
  }

  private Result export(BillingExport export, Source source, Warehouse warehouse) {
    Problem problem;
    try {
      problem = dryRun(source, warehouse, InvoiceCollection.sql("billing-export", export));
    } catch (RuntimeException e) {
      problem =
          Diagnosis.of(source, View.BILLING_EXPORT, warehouse, collect)
              .explain(Failure.of(e), export);
    }
    return new Result(export.name(), View.BILLING_EXPORT.subject(), false, problem);
  }

  /** Throws what BigQuery refuses. Any value of the right type will do for a parameter. */
  private @Nullable Problem dryRun(Source source, Warehouse warehouse, String sql) {
    Map<String, QueryParameterValue> parameters = new HashMap<>();
    PARAMETER
        .matcher(sql)
        .results()
        .map(found -> found.group(1))
        .forEach(
            name ->
                parameters.put(
                    name,
                    switch (name) {
                      case "job_ids" ->
                          QueryParameterValue.array(new String[] {"none"}, String.class);
                      case "table_name" -> QueryParameterValue.string("none");
                      default -> Warehouse.timestamp(now);
                    }));
    retries.run(() -> warehouse.estimate(source, sql, parameters));
    return null;
  }
}
