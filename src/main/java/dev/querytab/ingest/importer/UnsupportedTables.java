package dev.querytab.ingest.importer;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import dev.querytab.ingest.rows.ExportColumn;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Recognizes tables that can be parsed but not used, and says what to export instead. */
final class UnsupportedTables {
  static final String PANDAS_JSON =
      "is a whole table in one object, as pandas' to_json writes unless told otherwise. Give it orient=\"records\"";

  static final String LOOKER_COLUMNS =
      "Export History Slug, Dashboard ID, Dashboard Title, Look ID, Look Title and User Email";

  private static final String BILLING_EXPORT =
      "Import the Cloud Billing export instead; queries/bigquery/billing-export.sql reads it";

  private static final String COST_TABLE =
      "is the console's cost table, which has no figures by day. " + BILLING_EXPORT;

  private static final String UNNESTED_BILL =
      "is the billing export with a row for each label or credit, so a charge with several would count several times, and one with none not at all. Export it without the UNNEST";

  private record Known(String message, List<String> columns) {
    Known(String message, String... columns) {
      this(message, Stream.of(columns).map(ExportColumn::letters).toList());
    }
  }

  private static final List<Known> KNOWN =
      List.of(
          new Known(
              "is the billing console's Reports download, which has neither the invoice's months nor its credits line by line. "
                  + BILLING_EXPORT,
              "unrounded subtotal"),
          new Known(COST_TABLE, "unrounded cost"),
          new Known(COST_TABLE, "sku description", "usage start date", "usage end date"),
          new Known(
              "is the billing console's price list, which has no usage. " + BILLING_EXPORT,
              "sku description",
              "tiered usage start"),
          new Known(
              "is a bill in the FOCUS format. " + BILLING_EXPORT,
              "BilledCost",
              "ChargePeriodStart"),
          new Known(UNNESTED_BILL, "cost_type", "key", "value"),
          new Known(UNNESTED_BILL, "cost_type", "credits", "amount", "type"),
          new Known(
              "is the API's raw reply to a query. Save the query's result instead, with the console or bq query --format=json",
              "jobReference",
              "totalRows"),
          new Known(
              "describes tables as bq ls or bq show does, which leaves out what they are billed for. Import the result of queries/bigquery/export-storage.sql instead",
              "tableReference"),
          new Known(PANDAS_JSON, "columns", "data"),
          new Known(PANDAS_JSON, "schema", "data"),
          new Known(
              "looks like one of dbt's files, and has no metadata.dbt_schema_version. Import target/manifest.json as dbt wrote it",
              "metadata",
              "nodes"),
          new Known(
              "has Looker's short column names, which do not tell a dashboard from a Look. Download it with full field names",
              "slug",
              "title"));

  private UnsupportedTables() {}

  static Optional<String> byHeader(List<String> header) {
    Set<String> columns = header.stream().map(ExportColumn::letters).collect(toSet());
    return KNOWN.stream()
        .filter(known -> columns.containsAll(known.columns()))
        .map(Known::message)
        .findFirst();
  }

  /** For a table that is of no kind that we know, usable or not. */
  static String unknown(List<String> header) {
    if (header.stream().anyMatch(ExportColumn.TOTAL_BYTES_BILLED::isNamed)) {
      return "column job_id is missing. Without it a job could be counted twice; export it too, as queries/bigquery/export-jobs.sql does";
    }
    if (header.stream()
        .anyMatch(
            name ->
                ExportColumn.DASHBOARD_TITLE.isNamed(name)
                    || ExportColumn.LOOK_TITLE.isNamed(name))) {
      return "column History Slug is missing, by which Looker's queries are matched to jobs. "
          + LOOKER_COLUMNS;
    }
    if (header.equals(List.of("error"))) {
      return "is an error reply from Google's API, not rows. Mend what it says, and export again";
    }
    if (header.size() == 1 && header.get(0).matches("(?s).*[,;\\t].*")) {
      return ReadFailures.NOT_CSV;
    }
    return "has neither the columns of JOBS (job_id), nor of TABLE_STORAGE (table_schema, table_name), nor of another view that Querytab reads, nor those of a REST Job, an audit log, Looker's history or scheduled queries. Its columns were read as: "
        + Ascii.truncate(String.join(", ", header), 200, "...");
  }
}
