package dev.querytab.analysis.resultcache;

import java.util.Locale;

/** Why a query that had run before was run again. */
public enum CacheMissReason {
  NON_DETERMINISTIC(
      "Non-deterministic function",
      "BigQuery never caches a query that calls CURRENT_TIMESTAMP(), RAND() or the like. Have the client write the time into the query, rounded to the hour or day."),
  DESTINATION_TABLE(
      "Destination table",
      "A query that writes to a table it names always runs. Leave the destination out if only the result is wanted."),
  WILDCARD(
      "Wildcard table",
      "A query over a wildcard is never cached. Name the tables, or move the shards into one partitioned table."),
  NEVER_CACHED(
      "Never cached",
      "Queries on INFORMATION_SCHEMA or with TABLESAMPLE are never cached. Run them less often."),
  TABLE_CHANGED(
      "Table changed",
      "A job wrote to one of the tables since the last run, so the result had to be worked out again."),
  EXPIRED(
      "Expired",
      "The last run was a day or more ago, and BigQuery keeps a result for about 24 hours."),
  COMMENTS_OR_SPACING(
      "Comments or spacing differ",
      "The text differed from a fresh run's only in comments or spacing, which is enough to miss. Turn off per-run comments in the tool, and use job labels."),
  MOVING_TIME(
      "Timestamp changes on each run",
      "The text differed from a fresh run's only in the minutes or seconds of a timestamp, which is enough to miss. Have the client round it down to the hour."),
  ANOTHER_USER(
      "Another user or project",
      "A fresh result existed, but the cache is per user and project. Run shared dashboards under one account."),
  UNKNOWN(
      "Unknown",
      "Nothing in the jobs explains it. Causes that leave no trace there: other parameter values, streaming into the table, row-level security, external data, useQueryCache turned off.");

  private final String title;
  private final String advice;

  CacheMissReason(String title, String advice) {
    this.title = title;
    this.advice = advice;
  }

  public String title() {
    return title;
  }

  public String advice() {
    return advice;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
