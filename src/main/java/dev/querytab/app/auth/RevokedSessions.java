package dev.querytab.app.auth;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * The sessions that were ended before they expired, as an empty file for each. They are beside the
 * session key and not in the store, where restoring a backup would undo them.
 */
final class RevokedSessions {
  private final Path directory;

  RevokedSessions(Path data) {
    this.directory = data.resolve("signed-out");
  }

  /** The id is one that we made and signed, so it is safe as a file's name. */
  boolean contains(String sessionId) {
    return Files.exists(directory.resolve(sessionId));
  }

  /** Also deletes the sign-outs from before the cutoff, whose sessions have expired anyway. */
  synchronized void add(String sessionId, Instant cutoff) {
    try {
      Files.createDirectories(directory);
      try (Stream<Path> files = Files.list(directory)) {
        for (Path file : files.toList()) {
          if (Files.getLastModifiedTime(file).toInstant().isBefore(cutoff)) {
            Files.delete(file);
          }
        }
      }
      Files.write(directory.resolve(sessionId), new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot record a sign-out in " + directory, e);
    }
  }
}
