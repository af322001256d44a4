package dev.querytab.importer;

import dev.querytab.ledger.InputException;
import dev.querytab.rows.Column;
import dev.querytab.rows.ExportClaim;
import dev.querytab.rows.Row;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
/** The rows of a file that is of use only if it has all that its query found. */
final class FileRows {
  static final String ASSUMED_US = "No location: assumed US. If that is wrong, give --location.";

  private final String name;
  private final ExportFile.Chunk first;
  private final ExportFile file;
  private final Set<Column> columns = EnumSet.noneOf(Column.class);

  FileRows(String name, ExportFile.Chunk first, ExportFile file) {
    this.name = name;
    this.first = first;
    this.file = file;
  }

  String name() {
    return name;
  }

  ExportClaim readAll(Consumer<Row> reader) {
    ExportClaim claim = new ExportClaim();
    for (ExportFile.Chunk chunk = first; chunk != null; chunk = file.next()) {
      chunk.forEach(claim.andThen(reader).andThen(row -> columns.addAll(row.columns())));
    }
    try {
      claim.refuseIfCut();
    } catch (InputException e) {
      throw refused(String.valueOf(e.getMessage()));
    }
    return claim;
  }

  /** Whether any of the rows read had it. */
  boolean has(Column column) {
    return columns.contains(column);
  }

  InputException refused(String problem) {
    return new InputException(name + ": " + problem);
  }
}
