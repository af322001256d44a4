package dev.querytab.analysis.explain;

import dev.querytab.model.filter.Dimension;

/**
 * Detects runs that only seem to stop or start, because a column went missing or came back. If an
 * account's runs with query text fall as its runs without text rise, it has not stopped a query.
 *
 * @param having the change in the number of jobs that have the column
 * @param lacking likewise of those without it
 */
record MissingColumnShift(long having, long lacking) {
  static final MissingColumnShift NONE = new MissingColumnShift(0, 0);

  static MissingColumnShift of(ComparedRuns runs, Dimension.Kind column) {
    return new MissingColumnShift(
        runs.changeInJobs(kind -> !kind.lacks(column)),
        runs.changeInJobs(kind -> kind.lacks(column)));
  }

  MissingColumnShift plus(MissingColumnShift other) {
    return new MissingColumnShift(having + other.having, lacking + other.lacking);
  }

  /** Whether half or more of a change in some runs is offset on the other side. */
  boolean mayExplain(ComparedRuns runs, Dimension.Kind column) {
    long change = runs.now().count() - runs.before().count();
    long opposite = runs.lacks(column) ? having : lacking;
    return change != 0 && -2 * opposite * Long.signum(change) >= Math.abs(change);
  }
}
