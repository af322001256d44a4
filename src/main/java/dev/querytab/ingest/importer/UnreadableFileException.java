package dev.querytab.ingest.importer;

import org.jspecify.annotations.Nullable;

/** A file could not be parsed into rows that we know. A {@link TidyCopy} of it still may be. */
final class UnreadableFileException extends RuntimeException {
  private final transient SourceFile file;

  /** The problem follows the file's name directly. */
  UnreadableFileException(SourceFile file, String problem, @Nullable Throwable cause) {
    super(file.name() + problem, cause);
    this.file = file;
  }

  SourceFile file() {
    return file;
  }
}
