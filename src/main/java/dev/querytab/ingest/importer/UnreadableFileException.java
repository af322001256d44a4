package dev.querytab.ingest.importer;

import org.jspecify.annotations.Nullable;

/** A file did not come apart into rows that we know. A tidied copy of it still may. */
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
