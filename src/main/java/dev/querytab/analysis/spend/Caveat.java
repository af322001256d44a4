package dev.querytab.analysis.spend;

import org.jspecify.annotations.Nullable;

/**
 * Something to know about a figure.
 *
 * @param full for JSON, the commands and Status
 * @param brief for pages and messages; null if it moves the figure by less than 1%
 */
public record Caveat(String full, @Nullable String brief) {
  private static final double MATERIAL_SHARE = 0.01;

  /** One that is always given, since its size is unknown and could be large. */
  static Caveat always(String sentence) {
    return new Caveat(sentence, sentence);
  }

  /** Whether a part is enough of the whole to be worth a caveat. */
  public static boolean isMaterial(double part, double whole) {
    return part != 0 && Math.abs(part) >= MATERIAL_SHARE * Math.abs(whole);
  }

  /** Keeps it off pages and messages unless the part that it touches is material. */
  Caveat ifMaterial(double part, double whole) {
    return isMaterial(part, whole) ? this : new Caveat(full, null);
  }
}
