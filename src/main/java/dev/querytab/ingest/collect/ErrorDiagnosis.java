package dev.querytab.ingest.collect;

import dev.querytab.config.BillingExport;
import dev.querytab.config.CollectSettings;
import dev.querytab.ingest.collect.CollectionProblem.Kind;
import dev.querytab.model.facts.Location;
import dev.querytab.model.format.Formats;
import dev.querytab.pricing.Pricing;
import dev.querytab.store.coverage.CollectedRange;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns Google's errors into a cause and the command that removes it. */
record ErrorDiagnosis(
    CollectionSource source, SourceView view, String member, long maxBytesBilled) {
  private static final Pattern BYTES_REQUIRED = Pattern.compile("(\\d{1,18}) or higher required");
  static final String LOGIN = "gcloud auth application-default login";

  static ErrorDiagnosis of(
      CollectionSource source,
      SourceView view,
      BigQueryClient warehouse,
      CollectSettings settings) {
    return new ErrorDiagnosis(source, view, warehouse.member(), settings.maxBytesBilled());
  }

  /** The step's own remark, or why it failed; null if all went well. */
  static @Nullable CollectionProblem attempt(
      CollectionSource source,
      SourceView view,
      BigQueryClient warehouse,
      CollectSettings settings,
      Supplier<@Nullable CollectionProblem> step) {
    try {
      return step.get();
    } catch (RuntimeException e) {
      return of(source, view, warehouse, settings)
          .explain(GoogleError.of(e), () -> warehouse.datasetLocations(source.project()));
    }
  }

  static CollectionProblem noCredentials(String detail) {
    return new CollectionProblem(
        Kind.NO_CREDENTIALS,
        "There are no working Google credentials. Sign in, or point GOOGLE_APPLICATION_CREDENTIALS at a service account's key; then start Querytab again.",
        detail,
        LOGIN);
  }

  /** The locations are those of the project's datasets; null if they could not be listed. */
  static CollectionProblem noJobs(CollectionSource source, @Nullable Set<String> locations) {
    String empty =
        source.name()
            + " holds no jobs"
            + (source.reach() == CollectedRange.Scope.OWN_JOBS ? " of yours" : "")
            + " but Querytab's own. ";
    return elsewhere(Kind.NO_JOBS, empty, "", source, locations);
  }

  private static CollectionProblem elsewhere(
      Kind kind,
      String opening,
      String detail,
      CollectionSource source,
      @Nullable Set<String> locations) {
    if (locations == null) {
      return new CollectionProblem(
          kind,
          opening
              + "The project's datasets could not be listed; look up their locations, and pass each as --location.",
          detail,
          "bq ls --format=prettyjson --project_id=" + source.project());
    }
    List<String> others =
        locations.stream()
            .filter(location -> !location.equals(source.location()))
            .map(Location::display)
            .toList();
    if (others.isEmpty()) {
      return new CollectionProblem(
          kind,
          opening
              + "The project has no datasets in other locations. Jobs are listed in the project that runs them, which may be another.",
          detail,
          null);
    }
    return new CollectionProblem(
        kind,
        opening + "The project has datasets in " + String.join(", ", others) + ".",
        detail,
        "./querytab serve --project "
            + source.project()
            + others.stream()
                .map(location -> " --location " + location)
                .collect(Collectors.joining()));
  }

  CollectionProblem explain(GoogleError failure, BillingExport export) {
    String table = export.project() + ":" + export.dataset() + "." + export.table();
    if (failure.reason().equals("notFound") || failure.says("not found in location")) {
      return new CollectionProblem(
          Kind.WRONG_LOCATION,
          "There is no such table in "
              + Location.display(export.location())
              + ". Check collect.billing-export, and set collect.billing-export-location to the location that this shows:",
          failure.message(),
          "bq show --format=prettyjson " + table);
    }
    if (failure.reason().equals("accessDenied") && !failure.says("bigquery.jobs.create")) {
      return new CollectionProblem(
          Kind.MISSING_ROLE,
          "The account may not read the billing export, or there is no such table.",
          failure.message(),
          "bq add-iam-policy-binding --member=\""
              + member
              + "\" --role=roles/bigquery.dataViewer "
              + table);
    }
    return explain(failure, () -> null);
  }

  CollectionProblem explain(GoogleError failure, Supplier<@Nullable Set<String>> datasetLocations) {
    String detail = failure.message();
    if (failure.badCredentials()) {
      return noCredentials(detail);
    }
    if (failure.says("enable_info_schema_storage") || failure.says("hasn't been enabled")) {
      String owner =
          source.organization() != null ? "ORGANIZATION" : "PROJECT `" + source.project() + "`";
      return new CollectionProblem(
          Kind.STORAGE_NOT_ENABLED,
          "The storage views are off. Have a BigQuery Admin run this; Google then takes about a day to fill them, and sizes are too low until it has.",
          detail,
          "ALTER "
              + owner
              + " SET OPTIONS (`region-"
              + source.location()
              + ".enable_info_schema_storage` = TRUE);");
    }
    if (failure.allowanceUsedUp()) {
      return new CollectionProblem(
          Kind.ALLOWANCE_USED_UP,
          "Querytab's queries run in a reservation, and have cost what collect.max-reservation-usd allows for now. A later collection takes up where this one stopped. To go on at once, raise that, or set collect.run-in to a project that is billed on demand.",
          detail,
          null);
    }
    if (failure.overCap()) {
      return capReached(detail);
    }
    if (failure.reason().equals("usageQuotaExceeded") || failure.says("Custom quota exceeded")) {
      return new CollectionProblem(
          Kind.QUOTA_REACHED,
          "A custom daily quota of "
              + source.runIn()
              + " is used up. Collection goes on by itself after midnight Pacific time, or set collect.run-in to another project. To see the quota:",
          detail,
          "gcloud beta quotas info describe "
              + (failure.says("PerUser") ? "QueryUsagePerUserPerDay" : "QueryUsagePerDay")
              + " --service=bigquery.googleapis.com --project="
              + source.runIn());
    }
    if (failure.reason().equals("accessNotConfigured")
        || failure.says("has not enabled BigQuery")) {
      String project = failure.says(source.project()) ? source.project() : source.runIn();
      return new CollectionProblem(
          Kind.API_DISABLED,
          "The BigQuery API is off in " + project + ", or there is no such project.",
          detail,
          "gcloud services enable bigquery.googleapis.com --project=" + project);
    }
    if (failure.reason().equals("billingNotEnabled")) {
      return new CollectionProblem(
          Kind.BILLING_DISABLED,
          source.runIn() + " has no billing account.",
          detail,
          "gcloud billing projects link "
              + source.runIn()
              + " --billing-account=BILLING_ACCOUNT_ID");
    }
    if (failure.says("Not found: Project")) {
      return new CollectionProblem(
          Kind.NO_SUCH_PROJECT,
          "There is no such project. Use the project's id, not its name.",
          detail,
          "gcloud projects list");
    }
    if (failure.says("not found in location")
        || (failure.reason().equals("invalid")
            && detail.toLowerCase(Locale.ROOT).contains("location"))) {
      return elsewhere(
          Kind.WRONG_LOCATION,
          "BigQuery has no such view in " + Location.display(source.location()) + ". ",
          detail,
          source,
          datasetLocations.get());
    }
    if (failure.reason().equals("accessDenied")) {
      return missingRole(failure);
    }
    if (failure.passing()) {
      return new CollectionProblem(
          Kind.UNAVAILABLE,
          "BigQuery was busy or out of reach. "
              + (view.optional() ? "A later" : "The next")
              + " collection takes up where this one stopped.",
          detail,
          null);
    }
    return new CollectionProblem(
        Kind.OTHER, "The " + view.subject() + " could not be collected.", detail, null);
  }

  private CollectionProblem capReached(String detail) {
    Matcher required = BYTES_REQUIRED.matcher(detail);
    long needed = Math.max(required.find() ? Long.parseLong(required.group(1)) : 0, maxBytesBilled);
    long gib = 2 * (needed / Pricing.GIB) + 1;
    return new CollectionProblem(
        Kind.CAP_REACHED,
        "BigQuery's estimate for the query is over Querytab's own cap of "
            + Formats.bytes(maxBytesBilled)
            + ", so it was not run and cost nothing. It needs "
            + Formats.bytes(needed)
            + ", though the bill can be far less. Raise collect.max-gib-billed in the config, with room for a busier day, or before starting Querytab:",
        detail,
        "export QUERYTAB_COLLECT_MAX_GIB_BILLED=" + gib);
  }

  private CollectionProblem missingRole(GoogleError failure) {
    if (failure.says("bigquery.jobs.create")) {
      return new CollectionProblem(
          Kind.MISSING_ROLE,
          "The account may not run queries in " + source.runIn() + ".",
          failure.message(),
          grant("projects", source.runIn(), "jobUser"));
    }
    String role =
        switch (view) {
          case JOBS, JOB_STAGES ->
              source.reach() == CollectedRange.Scope.OWN_JOBS ? "user" : "resourceViewer";
          case JOBS_TIMELINE, RESERVATIONS_TIMELINE, CAPACITY_COMMITMENT_CHANGES ->
              "resourceViewer";
          default -> "metadataViewer";
        };
    String organization = source.organization();
    String fix =
        organization != null
            ? grant("organizations", organization, role)
            : grant("projects", source.project(), role);
    if (view == SourceView.JOBS && source.reach() == CollectedRange.Scope.PROJECT) {
      return new CollectionProblem(
          Kind.MISSING_ROLE,
          "The account may not list everyone's jobs. Have an administrator grant the role, or collect just your own jobs.",
          failure.message(),
          fix
              + "\n# or, for your own jobs only:\n./querytab serve --project "
              + source.project()
              + " --location "
              + Location.display(source.location())
              + " --only-my-jobs");
    }
    return new CollectionProblem(
        Kind.MISSING_ROLE,
        "The account may not read the "
            + view.subject()
            + "."
            + (view == SourceView.PARTITIONS
                ? " This role has the permissions that Google documents for them. If the account has it already, the least role that Google lists is roles/bigquery.dataViewer, which can also read the tables; you may prefer to leave partitions unknown."
                : ""),
        failure.message(),
        fix);
  }

  private String grant(String resourceKind, String resource, String role) {
    return "gcloud "
        + resourceKind
        + " add-iam-policy-binding "
        + resource
        + " --member=\""
        + member
        + "\" --role=roles/bigquery."
        + role;
  }
}
