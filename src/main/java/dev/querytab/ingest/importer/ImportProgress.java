package dev.querytab.ingest.importer;

/** Hears how far the import of each export has come. */
public interface ImportProgress {
  ImportProgress NONE = new ImportProgress() {};

  /** The share is from 0 to 1. */
  default void reading(String name, long rows, double share) {}

  /** Every row has been read. */
  default void storing() {}

  /** The export is stored, or is refused, or will be read again from a tidied copy. */
  default void ended() {}
}
