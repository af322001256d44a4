-- The recent history, oldest first, of each dataset. It is "current" if its project's newest
-- snapshot has it.
WITH days AS (
  SELECT day, project, dataset, any_value(location) AS location,
    count(*) FILTER (NOT is_copy) AS tables,
    count(*) FILTER (is_copy) AS copies,
    known_sum(if(is_copy, 0, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'))) AS "\1",
    known_sum(if(is_copy, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'), 0)) AS "copy_\1"
  FROM billable_tables
  GROUP BY day, project, dataset
),
datasets AS (
  SELECT days.project, dataset, arg_max(days.location, day) AS location, max(day) AS newest,
    arg_max(day = snapshots.newest, day) AS "current"
  FROM days
  JOIN (SELECT project, location, max(day) AS newest FROM storage_snapshots GROUP BY ALL) AS snapshots
    ON snapshots.project IS NOT DISTINCT FROM days.project AND snapshots.location = days.location
  GROUP BY days.project, dataset
)
SELECT days.* REPLACE (datasets.location AS location), "current", models.billing_model AS model
FROM days
JOIN datasets ON datasets.project IS NOT DISTINCT FROM days.project AND datasets.dataset = days.dataset
-- The newest sizes take the last model seen, even if that was imported after them.
ASOF LEFT JOIN dataset_models AS models
  ON coalesce(models.project, '') = coalesce(days.project, '') AND models.dataset = days.dataset
  AND if(days.day = datasets.newest, DATE '9999-12-31', days.day) >= models.day
WHERE days.day >= datasets.newest - CAST(:historyDays AS INTEGER)
ORDER BY days.project, days.dataset, days.day
