package dev.querytab.app.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Constant-time comparison of secrets. */
public final class Secrets {
  private Secrets() {}

  /** Compares digests, so that the time taken does not reveal the secret's length either. */
  public static boolean match(@Nullable String offered, String secret) {
    return offered != null && MessageDigest.isEqual(digest(offered), digest(secret));
  }

  private static byte[] digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).asBytes();
  }
}
