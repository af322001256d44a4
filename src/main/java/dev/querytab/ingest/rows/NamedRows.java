package dev.querytab.ingest.rows;

import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a view into one value for each table or dataset. */
public abstract class NamedRows<T> implements Consumer<ExportRow> {
  private final @Nullable String project;

  /** The project is for rows that name none. */
  NamedRows(@Nullable String project) {
    this.project = project;
  }

  /** The value for each full name, except where the rows are incomplete. */
  public abstract Map<String, T> byName();

  final String dataset(ExportRow row) {
    return QualifiedNames.dataset(row, project);
  }

  final String table(ExportRow row) {
    return QualifiedNames.table(row, project);
  }
}
