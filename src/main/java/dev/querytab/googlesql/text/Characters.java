package dev.querytab.googlesql.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A text with a byte for each character, which is quicker to scan and to copy than a string.
 *
 * @param bytes negative for a character that is not ASCII; {@link #PADDING} zeros follow the text
 */
@SuppressWarnings("ArrayRecordComponent")
record Characters(String text, byte[] bytes, boolean ascii) {
  /** Lets a reader look beyond the end without a check. */
  static final int PADDING = 24;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Eight bytes at once, the first in the low bits. */
  static long eight(byte[] bytes, int offset) {
    return (long) LONGS.get(bytes, offset);
  }

  static void putEight(byte[] bytes, int offset, long eight) {
    LONGS.set(bytes, offset, eight);
  }

  static Characters of(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    boolean ascii = utf8.length == text.length() && new String(utf8, ISO_8859_1).equals(text);
    if (ascii) {
      return new Characters(text, Arrays.copyOf(utf8, utf8.length + PADDING), true);
    }
    byte[] bytes = new byte[text.length() + PADDING];
    for (int i = 0; i < text.length(); i++) {
      bytes[i] = (byte) Math.min(text.charAt(i), 128);
    }
    return new Characters(text, bytes, false);
  }

  boolean isAscii(int start, int end) {
    for (int i = start; !ascii && i < end; i++) {
      if (bytes[i] < 0) {
        return false;
      }
    }
    return true;
  }

  /** Equals the {@link Fingerprint#hash} of the text. */
  long hash() {
    return ascii ? Fingerprint.hash(bytes, text.length()) : Fingerprint.hash(text);
  }
}
