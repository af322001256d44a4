package dev.querytab.app.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;

/**
 * A random key in the data directory. If sessions were signed with the password alone, forging
 * cookies would be a way to try passwords without limit.
 */
public final class SessionKey {
  private static final String FILE_NAME = "session.key";
  private static final int BYTES = 32;

  private final byte[] key;

  private SessionKey(byte[] key) {
    this.key = key;
  }

  public static SessionKey in(Path directory) {
    Path file = directory.resolve(FILE_NAME);
    try {
      if (!Files.exists(file) || Files.size(file) != BYTES) {
        byte[] fresh = new byte[BYTES];
        new SecureRandom().nextBytes(fresh);
        // A temporary file is made readable by its owner alone.
        Path written = Files.write(Files.createTempFile(directory, "session", ".tmp"), fresh);
        Files.move(written, file, StandardCopyOption.ATOMIC_MOVE);
      }
      return new SessionKey(Files.readAllBytes(file));
    } catch (IOException e) {
      throw new ServerStartException("Cannot keep the key for sessions in " + file + ": " + e, e);
    }
  }

  /** A separate key for each purpose, which the parts spell out. */
  byte[] derive(String... parts) {
    return Hashing.hmacSha256(key).hashString(String.join("\n", parts), UTF_8).asBytes();
  }
}
