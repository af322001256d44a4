package dev.querytab.ingest.collect;

import static java.util.Objects.requireNonNullElse;

import com.google.cloud.bigquery.QueryParameterValue;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.querytab.config.CollectSettings;
import dev.querytab.ingest.rows.ProjectLocation;
import dev.querytab.model.facts.Location;
import dev.querytab.model.facts.ProjectId;
import dev.querytab.model.input.BundledFiles;
import dev.querytab.store.coverage.CollectedRange;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One project, or an organization, in one location.
 *
 * @param project for an organization, the project through which its views are reached
 * @param runIn the project that runs and pays for our queries
 */
public record CollectionSource(
    CollectedRange.Scope reach,
    String project,
    String location,
    String runIn,
    @Nullable String organization) {
  public static List<CollectionSource> all(CollectSettings settings) {
    Set<CollectionSource> sources = new LinkedHashSet<>();
    String runIn = settings.runIn();
    if (settings.organization() != null && runIn != null) {
      settings
          .locations()
          .forEach(
              location ->
                  sources.add(
                      new CollectionSource(
                          CollectedRange.Scope.ORGANIZATION,
                          runIn,
                          location,
                          runIn,
                          settings.organization())));
    }
    CollectedRange.Scope reach =
        settings.onlyMyJobs() ? CollectedRange.Scope.OWN_JOBS : CollectedRange.Scope.PROJECT;
    for (CollectSettings.Project project : settings.projects()) {
      for (String location :
          project.locations().isEmpty() ? settings.locations() : project.locations()) {
        sources.add(
            new CollectionSource(
                reach, project.id(), location, requireNonNullElse(runIn, project.id()), null));
      }
    }
    return List.copyOf(sources);
  }

  public String name() {
    return (organization != null ? "organization " + organization : project)
        + " in "
        + Location.display(location);
  }

  /** Null for an organization, which has many. */
  @Nullable String onlyProject() {
    return organization != null ? null : project;
  }

  CollectionSource forProject(String other) {
    return new CollectionSource(
        CollectedRange.Scope.PROJECT, ProjectId.parse(other), location, runIn, null);
  }

  CollectionSource at(ProjectLocation place) {
    return new CollectionSource(
        CollectedRange.Scope.PROJECT,
        ProjectId.parse(place.project()),
        place.location(),
        runIn,
        null);
  }

  CollectedRange span(Range<Instant> range) {
    return new CollectedRange(
        reach, onlyProject(), location, range.lowerEndpoint(), range.upperEndpoint());
  }

  /** The time for which the jobs of this very source have been read. */
  public RangeSet<Instant> collected(List<CollectedRange> spans) {
    RangeSet<Instant> collected = TreeRangeSet.create();
    for (CollectedRange span : spans) {
      if (span.reach() == reach
          && Objects.equals(span.project(), onlyProject())
          && span.location().equals(location)) {
        collected.add(span.range());
      }
    }
    return collected;
  }

  /** With the lines that the file keeps from the console, because they need more parameters. */
  static String text(String query) {
    return BundledFiles.text("queries/bigquery/" + query + ".sql")
        .replace("-- collector: ", "")
        .replaceAll("(?m)^ *--.*\\n", "");
  }

  /** One account's sums would replace everyone's, so its jobs are always read one by one. */
  boolean rollsUp(CollectSettings settings) {
    return settings.scale().rollUp() && reach != CollectedRange.Scope.OWN_JOBS;
  }

  /** One user's slot use would pass for the project's, so it is not read. */
  List<SourceView> views(CollectSettings settings) {
    return Stream.of(SourceView.values())
        .filter(
            view ->
                view.use() == SourceView.Use.TOTALS
                    || (view.metadata() && settings.savingsMetadata()))
        .filter(view -> view != SourceView.JOBS_TIMELINE || reach != CollectedRange.Scope.OWN_JOBS)
        .toList();
  }

  ViewQuery query(SourceView view) {
    return query(view, file(view));
  }

  ViewQuery query(SourceView view, String file) {
    return new ViewQuery(this, name(), view, sql(file));
  }

  private String sql(String query) {
    String sql = text(query);
    if (reach == CollectedRange.Scope.OWN_JOBS) {
      sql = sql.replace(".JOBS_BY_PROJECT", ".JOBS_BY_USER");
    } else if (reach == CollectedRange.Scope.ORGANIZATION) {
      sql =
          sql.replaceAll("\\.TABLE_STORAGE\\w*", "$0_BY_ORGANIZATION")
              .replace(".JOBS_BY_PROJECT", ".JOBS_BY_ORGANIZATION")
              .replace(".JOBS_TIMELINE_BY_PROJECT", ".JOBS_TIMELINE_BY_ORGANIZATION");
    }
    return sql.replace(
        "`PROJECT`.`region-LOCATION`", "`" + project + "`.`region-" + location + "`");
  }

  /** The caller has checked the form of the dataset's name, which cannot be a parameter. */
  ViewQuery partitions(String dataset, String table) {
    return new ViewQuery(
            this,
            project + "." + dataset + "." + table,
            SourceView.PARTITIONS,
            sql(file(SourceView.PARTITIONS))
                .replace("`PROJECT`.`DATASET`", "`" + project + "`.`" + dataset + "`"))
        .with("table_name", QueryParameterValue.string(table));
  }

  private String file(SourceView view) {
    return switch (view) {
      case JOBS -> reach == CollectedRange.Scope.ORGANIZATION ? "organization-jobs" : "jobs";
      case TABLE_STORAGE -> "table-storage";
      case SCHEMATA_OPTIONS -> "billing-models";
      case COLUMNS -> "columns";
      case TABLE_OPTIONS -> "table-options";
      case PARTITIONS -> "partitions";
      case STREAMING_TIMELINE -> "streaming";
      case WRITE_API_TIMELINE -> "write-api";
      case JOB_STAGES -> "job-stages";
      case JOBS_TIMELINE -> "slot-timeline";
      case RESERVATIONS_TIMELINE -> "reservations";
      case CAPACITY_COMMITMENT_CHANGES -> "commitments";
      case TABLE_STORAGE_USAGE_TIMELINE -> "storage-usage";
      case BILLING_EXPORT, PRICE_CATALOG ->
          throw new IllegalArgumentException(view + " is not a view of a source");
    };
  }
}
