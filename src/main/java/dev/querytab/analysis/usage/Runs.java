package dev.querytab.analysis.usage;

/** A run is one invocation of a workload, however many jobs it takes. */
public final class Runs {
  /**
   * An aggregate over one workload's rows of usage; NULL if some are sums that lost their runs.
   * Jobs that share an invocation or a script have a "run". A DAG whose job ids do not tell its
   * runs apart ran as often as its most frequent "task". Any other row says how many "runs" it is.
   */
  public static final String COUNT =
      "CAST(if(count(*) > count(runs), NULL, count(DISTINCT run) + coalesce(sum(runs), 0)"
          + " + coalesce(list_max(map_values(histogram(task))), 0)) AS BIGINT)";

  private Runs() {}
}
