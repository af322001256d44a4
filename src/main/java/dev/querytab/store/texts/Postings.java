package dev.querytab.store.texts;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The numbers of the texts that have one word or line, as the gaps between them, seven bits to a
 * byte.
 */
final class Postings {
  private byte[] gaps = new byte[8];
  private int length;
  private int last = -1;

  /** Numbers count from the start of their segment, and come in order. Returns the bytes added. */
  int add(int number) {
    if (number == last) {
      return 0;
    }
    if (length + Integer.BYTES > gaps.length) {
      gaps = Arrays.copyOf(gaps, 2 * gaps.length);
    }
    int before = length;
    int gap = number - last;
    for (; gap >= 0x80; gap >>= 7) {
      gaps[length++] = (byte) (gap | 0x80);
    }
    gaps[length++] = (byte) gap;
    last = number;
    return length - before;
  }

  static Postings union(List<Postings> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    BitSet numbers = new BitSet();
    parts.forEach(part -> read(part.bytes(), 0, numbers));
    Postings union = new Postings();
    numbers.stream().forEach(union::add);
    return union;
  }

  byte[] bytes() {
    return Arrays.copyOf(gaps, length);
  }

  static void read(byte[] gaps, int firstOfSegment, BitSet numbers) {
    int number = firstOfSegment - 1;
    int shift = 0;
    for (byte part : gaps) {
      number += (part & 0x7F) << shift;
      if (part < 0) {
        shift += 7;
      } else {
        numbers.set(number);
        shift = 0;
      }
    }
  }
}
