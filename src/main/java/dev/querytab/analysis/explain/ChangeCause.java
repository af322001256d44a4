package dev.querytab.analysis.explain;

import java.util.Locale;

/** Why one account's spend on one query changed. */
public enum ChangeCause {
  NEW_QUERY,
  STOPPED_QUERY,
  MORE_RUNS,
  FEWER_RUNS,
  HEAVIER_RUNS,
  LIGHTER_RUNS,
  LOST_CACHE_HITS,
  MORE_CACHE_HITS,
  OTHER;

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
