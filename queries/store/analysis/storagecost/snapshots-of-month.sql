-- Each dataset in the snapshots of a month, and in each project's nearest before and after it.
-- Every snapshot also has a row with no tables, because an empty snapshot shows that nothing is left.
WITH snapshots AS (
  SELECT day, project, location
  FROM storage_snapshots
  WINDOW place AS (PARTITION BY project, location ORDER BY day)
  QUALIFY coalesce(lead(day) OVER place > CAST(:month AS DATE), true)
    AND coalesce(lag(day) OVER place < last_day(CAST(:month AS DATE)), true)
),
days AS (
  SELECT day, project, dataset,
    count(*) FILTER (NOT is_copy) AS tables,
    count(*) FILTER (is_copy) AS copies,
    known_sum(if(is_copy, 0, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'))) AS "\1",
    known_sum(if(is_copy, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'), 0)) AS "copy_\1"
  FROM billable_tables AS sizes
  SEMI JOIN snapshots
    ON snapshots.day = sizes.day AND snapshots.project IS NOT DISTINCT FROM sizes.project AND snapshots.location = sizes.location
  GROUP BY day, project, dataset
),
datasets AS (
  SELECT project, dataset, arg_max(location, day) AS location, max(day) AS newest FROM table_storage GROUP BY ALL
)
SELECT days.*, datasets.location, models.billing_model AS model
FROM days
JOIN datasets ON datasets.project IS NOT DISTINCT FROM days.project AND datasets.dataset = days.dataset
-- The newest sizes take the last model seen, even if that was imported after them.
ASOF LEFT JOIN dataset_models AS models
  ON coalesce(models.project, '') = coalesce(days.project, '') AND models.dataset = days.dataset
  AND if(days.day = datasets.newest, DATE '9999-12-31', days.day) >= models.day
UNION ALL BY NAME
SELECT day, project, location, '' AS dataset, 0 AS tables, 0 AS copies FROM snapshots
