package dev.querytab.googlesql.lint;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Turns offsets into line numbers, which start at 1. */
final class LineNumbers {
  private final int[] breaks;

  LineNumbers(String sql) {
    IntStream.Builder found = IntStream.builder();
    for (int at = sql.indexOf('\n'); at >= 0; at = sql.indexOf('\n', at + 1)) {
      found.add(at);
    }
    breaks = found.build().toArray();
  }

  int of(int offset) {
    int index = Arrays.binarySearch(breaks, offset);
    return index < 0 ? -index : index + 1;
  }
}
