package dev.querytab.app.cli;

import dev.querytab.model.input.InputException;
import dev.querytab.model.input.TextFile;
import java.nio.file.Path;

/** Reads a file of SQL that the user named. */
final class SqlFile {
  /** Far above the 1 MB that BigQuery takes: it only keeps a huge file out of memory. */
  private static final long MAX_BYTES = 16L << 20;

  private SqlFile() {}

  static String read(Invocation invocation, Path file) {
    Path path = invocation.resolve(file);
    if (path.toFile().length() > MAX_BYTES) {
      throw new InputException(file + ": over 16 MiB, which is more than any query");
    }
    return TextFile.read(path);
  }
}
