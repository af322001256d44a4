package dev.querytab.rows;

import dev.querytab.ledger.ProjectId;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The full names that the catalog goes by. */
final class Names {
  private Names() {}

  static String project(Row row, @Nullable String fallback) {
    String project =
        Optional.ofNullable(
                row.parsed(Column.PROJECT_ID, id -> ProjectId.parse(id.toLowerCase(Locale.ROOT))))
            .orElse(fallback);
    if (project == null) {
      throw row.invalid(
          Column.PROJECT_ID,
          "no project is named; export table_catalog or project_id too, or give --project");
    }
    return project;
  }

  static String dataset(Row row, @Nullable String project) {
    return project(row, project) + "." + part(row, Column.TABLE_SCHEMA);
  }

  static String table(Row row, @Nullable String project) {
    return dataset(row, project) + "." + part(row, Column.TABLE_NAME);
  }

  private static String part(Row row, Column column) {
    String name = row.name(column);
    if (name.contains(".")) {
      throw row.invalid(
          column, "\"" + name + "\" holds a dot, which no name of a dataset or table does");
    }
    return name;
  }
}
