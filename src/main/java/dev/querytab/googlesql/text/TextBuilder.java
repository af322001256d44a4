package dev.querytab.googlesql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Arrays;

/**
 * Builds UTF-8 text from parts of another text. Short parts are copied eight bytes at a time, past
 * their end, because a loop over their exact length costs several times as much.
 */
final class TextBuilder {
  private static final long EACH_BYTE = 0x0101010101010101L;

  private final Characters source;
  private byte[] bytes;
  private int length;

  TextBuilder(Tokens source) {
    this.source = source.characters();
    this.bytes = new byte[this.source.bytes().length + source.size()];
  }

  /** Appends this part of the source. */
  void copy(int start, int end) {
    if (!source.isAscii(start, end)) {
      append(source.text().substring(start, end));
      return;
    }
    int at = extend(end - start);
    byte[] from = source.bytes();
    if (end - start <= 24) {
      Characters.putEight(bytes, at, Characters.eight(from, start));
      Characters.putEight(bytes, at + 8, Characters.eight(from, start + 8));
      Characters.putEight(bytes, at + 16, Characters.eight(from, start + 16));
    } else {
      System.arraycopy(from, start, bytes, at, end - start);
    }
  }

  /** Appends an ASCII part of the source in upper or lower case. */
  void copyInCase(int start, int end, boolean upper) {
    int at = extend(end - start);
    byte[] from = source.bytes();
    int first = upper ? 'a' : 'A';
    int copied = 0;
    do {
      Characters.putEight(
          bytes, at + copied, flipCase(Characters.eight(from, start + copied), first));
      Characters.putEight(
          bytes, at + copied + 8, flipCase(Characters.eight(from, start + copied + 8), first));
      copied += 16;
    } while (copied < end - start);
  }

  /** Changes the case of each of eight characters that is one of the 26 from the first on. */
  private static long flipCase(long characters, int first) {
    long ascii = characters & (127 * EACH_BYTE);
    long letters = (ascii + (128 - first) * EACH_BYTE) & ~(ascii + (128 - first - 26) * EACH_BYTE);
    return characters ^ ((letters & (EACH_BYTE << 7)) >>> 2);
  }

  void append(char ascii) {
    int at = extend(1);
    bytes[at] = (byte) ascii;
  }

  void append(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    int at = extend(utf8.length);
    System.arraycopy(utf8, 0, bytes, at, utf8.length);
  }

  private int extend(int count) {
    if (length + count + Characters.PADDING > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (length + count) + Characters.PADDING);
    }
    length += count;
    return length - count;
  }

  /** In bytes, as are the offsets below. */
  int length() {
    return length;
  }

  byte at(int offset) {
    return bytes[offset];
  }

  void truncate(int newLength) {
    length = newLength;
  }

  boolean regionsEqual(int start, int end, int otherStart, int otherEnd) {
    return Arrays.equals(bytes, start, end, bytes, otherStart, otherEnd);
  }

  String substring(int start, int end) {
    return new String(bytes, start, end - start, UTF_8);
  }

  /** Equals the {@link Fingerprint#hash} of the text. */
  long hash() {
    return Fingerprint.hash(bytes, length);
  }

  /** A quicker hash, for what is not stored. */
  long quickHash() {
    return Hashing.farmHashFingerprint64().hashBytes(bytes, 0, length).asLong();
  }

  @Override
  public String toString() {
    return substring(0, length);
  }
}
