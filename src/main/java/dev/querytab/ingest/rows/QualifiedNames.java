package dev.querytab.ingest.rows;

import dev.querytab.model.facts.ProjectId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a row's project, project.dataset or project.dataset.table: the catalog's keys. */
final class QualifiedNames {
  private QualifiedNames() {}

  static String project(ExportRow row, @Nullable String fallback) {
    String named =
        row.parsed(ExportColumn.PROJECT_ID, id -> ProjectId.parse(id.toLowerCase(Locale.ROOT)));
    String project = named != null ? named : fallback;
    if (project == null) {
      throw row.invalid(
          ExportColumn.PROJECT_ID,
          "no project is named; export table_catalog or project_id too, or give --project");
    }
    return project;
  }

  static String dataset(ExportRow row, @Nullable String project) {
    return project(row, project) + "." + part(row, ExportColumn.TABLE_SCHEMA);
  }

  static String table(ExportRow row, @Nullable String project) {
    return dataset(row, project) + "." + part(row, ExportColumn.TABLE_NAME);
  }

  private static String part(ExportRow row, ExportColumn column) {
    String name = row.name(column);
    if (name.contains(".")) {
      throw row.invalid(
          column, "\"" + name + "\" holds a dot, which no name of a dataset or table does");
    }
    return name;
  }
}
