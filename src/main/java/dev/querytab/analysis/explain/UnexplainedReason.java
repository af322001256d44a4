package dev.querytab.analysis.explain;

/** Why a change in a query's cost cannot be given a {@link ChangeCause}. */
enum UnexplainedReason {
  UNPRICED("far more of its runs could be priced in one period than in the other"),
  PRICING_MODEL(
      "it moved between on-demand pricing and a reservation, where slot time gives only a lower bound"),
  CACHE_UNKNOWN("one period does not say which runs hit the cache"),
  TEXT_UNKNOWN("one period lacks the text of many jobs, so some of those may be its runs"),
  ACCOUNT_UNKNOWN("one period lacks the account of many jobs");

  private final String reason;

  UnexplainedReason(String reason) {
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
