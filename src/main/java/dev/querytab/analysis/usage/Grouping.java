package dev.querytab.analysis.usage;

import org.jspecify.annotations.Nullable;

/**
 * Numbers the values of a dimension from zero, so that a loop over millions of sums can group them
 * in an array. It holds for the {@link Usage} that made it, and for any derived from that one.
 */
public interface Grouping {
  int size();

  int indexOf(JobSums sums);

  /** Null for the jobs that have no value. */
  @Nullable String value(int index);
}
