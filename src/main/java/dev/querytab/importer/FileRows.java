package dev.querytab.importer;

import dev.querytab.ledger.InputException;
import dev.querytab.rows.Column;
import dev.querytab.rows.ExportClaim;
import dev.querytab.rows.Row;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The rows of a file that is of use only if it has all that its query found. */
final class FileRows {
  static final String ASSUMED_US = "No location: assumed US. If that is wrong, give --location.";

  /** BigQuery numbers the files of a large export from 000000000000. */
  private static final Pattern SHARD = Pattern.compile("(.*\\D)?0{8}\\d{4}(\\.\\w+)+");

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
    if (SHARD.matcher(name).matches()) {
      throw refused(
          "is named like one part of an export, and a part would pass for the whole. Join the parts into one file; or, if it is the only one, rename it");
    }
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
