package dev.querytab.app.doctor;

import static java.util.Objects.requireNonNull;

import dev.querytab.app.doctor.Diagnostic.Status;
import dev.querytab.model.format.Formats;
import dev.querytab.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the data directory, its free space and the store. */
final class DiskChecks {
  private static final String AREA = "This machine";

  private static final long LEAST_BYTES = 100L << 20;

  /** Large queries spill to the disk. */
  private static final long COMFORTABLE_BYTES = 2L << 30;

  private DiskChecks() {}

  static List<Diagnostic> of(Path data) {
    Path existing = data.toAbsolutePath();
    while (!Files.exists(existing)) {
      existing = requireNonNull(existing.getParent());
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      String message =
          existing
              + " is not a directory that this account can write to. Change that, or choose another with --data.";
      return List.of(new Diagnostic(AREA, "data directory", Status.FAIL, message));
    }
    return List.of(
        new Diagnostic(AREA, "data directory", Status.PASS, data.toString()),
        space(existing.toFile().getUsableSpace()));
  }

  static Diagnostic space(long freeBytes) {
    String free = Formats.bytes(freeBytes) + " free";
    if (freeBytes >= COMFORTABLE_BYTES) {
      return new Diagnostic(AREA, "free disk", Status.PASS, free);
    }
    String message =
        "Only %s. Make room for %s, or move the data directory to a larger disk."
            .formatted(free, Formats.bytes(COMFORTABLE_BYTES));
    return new Diagnostic(
        AREA, "free disk", freeBytes < LEAST_BYTES ? Status.FAIL : Status.WARN, message);
  }

  /** The failure is why the store could not be opened, or null if it could. */
  static Diagnostic store(Path data, @Nullable String failure) {
    if (failure != null) {
      String message = failure + " If it is damaged, restore a backup into a new data directory.";
      return new Diagnostic(AREA, "store", Status.FAIL, message);
    }
    String message =
        Store.existsIn(data)
            ? "It opens."
            : "There is none yet; the first collection or import makes it.";
    return new Diagnostic(AREA, "store", Status.PASS, message);
  }
}
