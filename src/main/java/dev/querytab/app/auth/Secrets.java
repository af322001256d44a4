package dev.querytab.app.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Compares what a stranger sent with a secret. */
public final class Secrets {
  private Secrets() {}

  /** The time it takes tells nothing of the secret, not even its length. */
  public static boolean match(@Nullable String offered, String secret) {
    return offered != null && MessageDigest.isEqual(digest(offered), digest(secret));
  }

  private static byte[] digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).asBytes();
  }
}
