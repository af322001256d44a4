package dev.querytab.app.demo;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.Importer;
import dev.querytab.ingest.importer.InputFile;
import dev.querytab.model.format.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes and imports the files that give the company's workloads their names and owners. */
final class NamingFiles {
  private NamingFiles() {}

  static void importAll(
      Importer importer, Path directory, Instant now, Map<String, String> contents)
      throws IOException {
    List<InputFile> files = new ArrayList<>();
    for (Map.Entry<String, String> file : contents.entrySet()) {
      files.add(
          new InputFile(
              Files.writeString(directory.resolve(file.getKey()), file.getValue()), file.getKey()));
    }
    importer.importAll(
        files,
        new ImportOptions(null, null, now),
        report -> {},
        (name, refusal) -> {
          throw refusal;
        });
  }

  static String manifest(Company company, DbtProject dbt, Instant now) {
    ObjectNode manifest = Json.object();
    manifest
        .putObject("metadata")
        .put("dbt_schema_version", "https://schemas.getdbt.com/dbt/manifest/v12.json")
        .put("generated_at", now.toString())
        .put("project_name", "acme")
        .put("adapter_type", "bigquery");
    ObjectNode nodes = manifest.putObject("nodes");
    for (DbtModel model : dbt.models.values()) {
      String schema = model.dataset().substring(model.dataset().indexOf('.') + 1);
      nodes
          .putObject(model.id())
          .put("name", model.name())
          .put("package_name", "acme")
          .put("relation_name", model.relation(DbtModel::dataset, ""))
          .put("original_file_path", "models/%s/%s.sql".formatted(schema, model.name()))
          .put("group", model.team())
          .putObject("config")
          .put("materialized", model.spec().strategy() == null ? "table" : "incremental")
          .put("incremental_strategy", model.spec().strategy());
    }
    for (DbtProject.Node test : dbt.tests) {
      nodes
          .putObject(test.id())
          .put("name", Splitter.on('.').splitToList(test.id()).get(2))
          .put("package_name", "acme")
          .put("group", test.model().team())
          .put("attached_node", test.model().id());
    }
    manifest
        .putObject("exposures")
        .putObject("exposure.acme.wallboard")
        .put("name", "wallboard")
        .put("label", "Live deliveries wallboard")
        .put(
            "url", "https://lookerstudio.google.com/reporting/7c1f0b52-93ad-4e68-b1d4-5a20c8e7f913")
        .putObject("owner")
        .put("email", "chloe.costa@example.com");
    ObjectNode groups = manifest.putObject("groups");
    for (String team : company.models().keySet()) {
      groups
          .putObject("group.acme." + team)
          .put("name", team)
          .putObject("owner")
          .put("name", team)
          .put("email", team + "-data@example.com");
    }
    return Json.compact(manifest);
  }

  /** One query is left out, as if another account had made it. */
  static String scheduledQueries(Company company) {
    return Json.compact(
        company.clients().stream()
            .filter(client -> client.labels().containsKey("dts_config_id"))
            .flatMap(client -> client.work().stream())
            .filter(work -> !work.name().equals("unlisted"))
            .map(
                work ->
                    Map.of(
                        "name",
                        "projects/acme-pipelines/locations/us/transferConfigs/"
                            + Placeholders.idOf(work.name()),
                        "displayName",
                        work.name(),
                        "dataSourceId",
                        "scheduled_query"))
            .toList());
  }
}
