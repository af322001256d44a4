-- The recent history, oldest first, of each dataset that is in its project's newest snapshot.
WITH days AS (
  SELECT day, project, dataset, any_value(location) AS location,
    count(*) FILTER (NOT is_copy) AS tables,
    count(*) FILTER (is_copy) AS copies,
    known_sum(if(is_copy, 0, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'))) AS "\1",
    known_sum(if(is_copy, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'), 0)) AS "copy_\1"
  FROM billable_tables
  GROUP BY day, project, dataset
),
present AS (
  SELECT project, dataset, arg_max(days.location, day) AS location, max(day) AS newest
  FROM days
  WHERE EXISTS (
    FROM (SELECT project, location, max(day) AS day FROM storage_snapshots GROUP BY ALL) AS newest
    WHERE newest.project IS NOT DISTINCT FROM days.project AND newest.location = days.location AND newest.day = days.day
  )
  GROUP BY project, dataset
  -- A dataset first imported without its project is not counted again beside its real self.
  QUALIFY project IS NOT NULL OR count(project) OVER (PARTITION BY dataset) = 0
)
SELECT days.* REPLACE (CAST(days.day AS VARCHAR) AS day, present.location AS location), models.billing_model
FROM days
JOIN present ON present.project IS NOT DISTINCT FROM days.project AND present.dataset = days.dataset
-- The present takes the last model seen, even if that was imported after the sizes.
ASOF LEFT JOIN dataset_models AS models
  ON coalesce(models.project, '') = coalesce(days.project, '') AND models.dataset = days.dataset
  AND if(days.day = present.newest, DATE '9999-12-31', days.day) >= models.day
WHERE days.day BETWEEN present.newest - CAST(:historyDays AS INTEGER) AND present.newest
ORDER BY days.project, days.dataset, days.day
