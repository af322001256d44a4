package dev.querytab.analysis.explain;

import java.util.Locale;

/** Why one account's spend on one query changed. */
public enum ChangeCause {
  NEW_QUERY("New queries"),
  STOPPED_QUERY("Stopped queries"),
  MORE_RUNS("More runs"),
  FEWER_RUNS("Fewer runs"),
  HEAVIER_RUNS("Heavier runs"),
  LIGHTER_RUNS("Lighter runs"),
  LOST_CACHE_HITS("Lost cache hits"),
  MORE_CACHE_HITS("More cache hits"),
  OTHER("Other");

  private final String title;

  ChangeCause(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
