-- Each table of its project's newest snapshot, with what the 92 days before show of it.
CREATE OR REPLACE TEMP TABLE latest_tables AS
WITH present AS (
  SELECT * FROM billable_tables AS tables
  SEMI JOIN (SELECT project, location, max(day) AS day FROM storage_snapshots GROUP BY ALL) AS newest
    ON newest.project IS NOT DISTINCT FROM tables.project AND newest.location = tables.location AND newest.day = tables.day
  -- A table that has moved is also in its old location's last snapshot.
  QUALIFY day = max(day) OVER (PARTITION BY project, dataset, table_name)
),
history AS (
  SELECT present.project, present.dataset, present.table_name, present.deleted, min(past.day) AS first_day,
    arg_min(past.active_logical + past.long_term_logical, past.day) AS first_size,
    max(past.day) FILTER (
      past.active_logical + past.long_term_logical IS DISTINCT FROM present.active_logical + present.long_term_logical
    ) AS last_other_size_day,
    min(past.time_travel) FILTER (past.day > present.day - 30) AS least_time_travel,
    bool_or(past.day > present.day - 30 AND past.day <= present.day - 7) AS watched_a_week
  FROM present
  JOIN table_storage AS past
    ON past.project IS NOT DISTINCT FROM present.project AND past.dataset = present.dataset AND past.table_name = present.table_name
  WHERE past.day >= present.day - 92 AND NOT past.deleted AND NOT present.deleted
  GROUP BY ALL
)
SELECT concat(present.project || '.', present.dataset) AS dataset_name, dataset_name || '.' || present.table_name AS name,
  present.*, CAST(created_at AS DATE) AS created_on, coalesce(first_day, day) AS first_day,
  last_other_size_day + 1 AS resized_on, first_size,
  -- One rewrite fills time travel for up to a week. Fail-safe shows whether the week before had one too.
  CASE WHEN watched_a_week OR least_time_travel <= present.fail_safe THEN least_time_travel
    WHEN least_time_travel > present.fail_safe THEN present.fail_safe END AS least_time_travel
FROM present
LEFT JOIN history
  ON history.project IS NOT DISTINCT FROM present.project AND history.dataset = present.dataset
  AND history.table_name = present.table_name AND history.deleted = present.deleted
