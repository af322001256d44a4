package dev.querytab.app.doctor;

import static java.util.Objects.requireNonNull;

import dev.querytab.app.doctor.Diagnostic.Status;
import dev.querytab.model.format.Formats;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Whether the data directory can take the store's writes. */
final class DiskChecks {
  static final String AREA = "This machine";

  private static final long LEAST_BYTES = 100L << 20;

  /** Large queries work through the disk. */
  private static final long COMFORTABLE_BYTES = 2L << 30;

  private DiskChecks() {}

  static List<Diagnostic> of(Path data) {
    Path existing = data.toAbsolutePath();
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      return List.of(
          new Diagnostic(
              AREA,
              "data directory",
              Status.FAIL,
              existing
                  + " is not a directory that this account can write to. Change that, or choose another with --data.",
              null));
    }
    return List.of(
        Diagnostic.pass(AREA, "data directory", data.toString()),
        space(existing.toFile().getUsableSpace()));
  }

  static Diagnostic space(long freeBytes) {
    String free = Formats.bytes(freeBytes) + " free";
    return freeBytes >= COMFORTABLE_BYTES
        ? Diagnostic.pass(AREA, "free disk", free)
        : new Diagnostic(
            AREA,
            "free disk",
            freeBytes < LEAST_BYTES ? Status.FAIL : Status.WARN,
            "Only "
                + free
                + ". Make room for "
                + Formats.bytes(COMFORTABLE_BYTES)
                + ", or move the data directory to a larger disk.",
            null);
  }
}
