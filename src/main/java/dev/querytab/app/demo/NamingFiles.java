package dev.querytab.app.demo;

import com.google.common.base.Splitter;
import dev.querytab.ingest.importer.ImportOptions;
import dev.querytab.ingest.importer.Importer;
import dev.querytab.ingest.importer.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The files that give the company's workloads their names and owners. */
record NamingFiles(Company company, DbtProject dbt, Looker looker, Instant now) {
  private static final String MANIFEST =
      """
      {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json",
        "generated_at": "%s", "project_name": "acme", "adapter_type": "bigquery"},
      "nodes": {%s,
      %s},
      "exposures": {"exposure.acme.wallboard": {"name": "wallboard", "label": "Live deliveries wallboard",
        "url": "https://lookerstudio.google.com/reporting/7c1f0b52-93ad-4e68-b1d4-5a20c8e7f913",
        "owner": {"email": "chloe.costa@example.com"}}},
      "groups": {%s}}""";
  private static final String MODEL =
      """
      "model.acme.%1$s": {"name": "%1$s", "package_name": "acme", "relation_name": "%2$s", "group": "%3$s",
        "original_file_path": "models/%3$s/%1$s.sql", "config": {"materialized": "%4$s"}}""";
  private static final String TEST =
      """
      "%s": {"name": "%s", "package_name": "acme", "group": "%s", "attached_node": "%s"}""";
  private static final String GROUP =
      """
      "group.acme.%1$s": {"name": "%1$s", "owner": {"name": "%1$s", "email": "%1$s-data@example.com"}}""";
  private static final String SCHEDULED_QUERY =
      """
      {"name": "projects/acme-pipelines/locations/us/transferConfigs/%s", "displayName": "%s", "dataSourceId": "scheduled_query"}""";

  /** They stay in the directory, as examples. */
  void importWith(Importer importer, Path directory) throws IOException {
    importer.importAll(
        List.of(
            write(directory, "manifest.json", manifest()),
            write(directory, "looker-history.csv", looker.history()),
            write(directory, "scheduled-queries.json", scheduledQueries())),
        new ImportOptions(null, null, now),
        report -> {},
        (name, refusal) -> {
          throw refusal;
        });
  }

  private static InputFile write(Path directory, String name, String text) throws IOException {
    return new InputFile(Files.writeString(directory.resolve(name), text), name);
  }

  private String manifest() {
    return MANIFEST.formatted(
        now,
        list(dbt.models.values(), NamingFiles::model),
        list(dbt.tests, NamingFiles::test),
        list(company.models().keySet(), GROUP::formatted));
  }

  private static String model(DbtModel model) {
    String kind = model.spec().strategy() == null ? "table" : "incremental";
    return MODEL.formatted(model.name(), model.relation(DbtModel::dataset, ""), model.team(), kind);
  }

  private static String test(DbtProject.Node test) {
    String name = Splitter.on('.').splitToList(test.id()).get(2);
    return TEST.formatted(test.id(), name, test.model().team(), test.model().id());
  }

  /** One is left out, so that a bare id is seen too. */
  private String scheduledQueries() {
    List<String> names =
        company.clients().stream()
            .filter(client -> client.labels().containsKey("dts_config_id"))
            .flatMap(client -> client.work().stream().map(Company.Work::name))
            .filter(name -> !name.equals("unlisted"))
            .toList();
    return "["
        + list(names, name -> SCHEDULED_QUERY.formatted(Placeholders.idOf(name), name))
        + "]";
  }

  private static <T> String list(Collection<T> items, Function<T, String> json) {
    return items.stream().map(json).collect(Collectors.joining(",\n"));
  }
}
