package dev.querytab.app.pages;

import dev.querytab.ingest.collect.Collector;
import java.util.ArrayList;
import java.util.List;

/** The ways to get data in, and what became of uploaded files. */
public final class ImportPage {
  private ImportPage() {}

  /** In place of any page about jobs, while there are none. */
  public static Page welcome(Collector collector) {
    if (!collector.sources().isEmpty()) {
      return Page.message(
          "No jobs yet",
          "No jobs have been collected yet.",
          new Panel("waiting", "Collection")
              .withIntro(
                  "Jobs appear here as the first collection reads them, newest first. If it cannot, the status page has the cause and the fix.")
              .withLinks(List.of(new Page.Link("Status", "/status", false))));
    }
    Panel ways =
        new Panel("ways", "Three ways to get some")
            .withRemedies(
                List.of(
                    new Panel.Remedy(
                        "Collect a project",
                        "Stop this server, sign in to Google, and start it again with a project.",
                        "gcloud auth application-default login\n./querytab serve --project PROJECT"),
                    new Panel.Remedy(
                        "Import an export",
                        "Run queries/bigquery/export-jobs.sql in BigQuery, save the result, and drop the file on this page. Or:",
                        "./querytab import jobs.json"),
                    new Panel.Remedy(
                        "Look around first",
                        "The demo has a made-up shop, in a store of its own.",
                        "./querytab demo --port 8081")))
            .withLinks(List.of(new Page.Link("Choose a file to import", "/import", false)));
    return Page.message("No data yet", "There are no jobs to show yet.", ways);
  }

  public static Page form(PageRequest request, String headline, List<Panel.Remedy> results) {
    List<Panel> panels = new ArrayList<>();
    if (!results.isEmpty()) {
      panels.add(
          new Panel("results", "Your files")
              .withRemedies(results)
              .withLinks(
                  List.of(
                      new Page.Link("Overview", "/", false),
                      new Page.Link("Storage", "/storage", false))));
    }
    Panel upload = new Panel("upload", "Import files");
    upload.upload = !StoreState.of(request.session()).demo();
    panels.add(
        upload.withIntro(
            upload.upload
                ? "Drop files anywhere on any page, or choose them here: JOBS, audit logs, TABLE_STORAGE, reservations, the billing export or the views that savings rules need, as JSON, NDJSON, CSV or Parquet, plain, gzipped or in a zip, up to 1 GiB in all. Each goes in whole or not at all, and importing one twice changes nothing."
                : "This is the demo, whose store is thrown away. To import your own files, start ./querytab serve."));
    return Page.message("Import", headline, panels.toArray(Panel[]::new));
  }
}
