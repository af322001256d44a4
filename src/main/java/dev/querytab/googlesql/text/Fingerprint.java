package dev.querytab.googlesql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.querytab.model.input.InputException;
import java.util.HexFormat;

/**
 * Identifies a query across its runs: a 64-bit hash of its normalized text, written as 16
 * hexadecimal digits. Fingerprints are stored, so the hash and the normal form must not change.
 */
public record Fingerprint(long value) {
  static Fingerprint of(TextBuilder normalized) {
    return new Fingerprint(normalized.hash());
  }

  /** For a job that came without its text. */
  public static Fingerprint ofGoogleHash(String googleHash) {
    return new Fingerprint(hash("\0" + googleHash));
  }

  public static Fingerprint parse(String text) {
    if (!text.matches("[0-9a-fA-F]{16}")) {
      throw new InputException("\"" + text + "\" is not a fingerprint (16 hexadecimal digits)");
    }
    return new Fingerprint(HexFormat.fromHexDigitsToLong(text));
  }

  static long hash(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    return hash(utf8, utf8.length);
  }

  static long hash(byte[] utf8, int length) {
    return Hashing.sha256().hashBytes(utf8, 0, length).asLong();
  }

  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(value);
  }
}
