-- The bytes of some tables or datasets in each storage snapshot of their project. A day is left
-- out while a watched table still exists under another name or as a table snapshot, since nothing is saved yet.
WITH first_days AS (
  -- A project whose sizes are seldom exported may have its last snapshot long before the period.
  SELECT coalesce(min(day), :firstDay) AS first_day
  FROM (SELECT max(day) AS day FROM storage_snapshots WHERE day <= :firstDay AND (project IS NULL OR contains(:keys, project || '.')) GROUP BY project, location)
),
named AS (
  SELECT *, concat(project || '.', dataset) AS dataset_name, dataset_name || '.' || table_name AS name, active_logical + long_term_logical AS size
  FROM billable_tables WHERE day >= (FROM first_days)
),
keys AS (SELECT unnest(string_split(:keys, chr(10))) AS key),
watched AS MATERIALIZED (FROM named WHERE NOT is_copy AND (name IN (FROM keys) OR dataset_name IN (FROM keys))),
days_with_copies AS (
  SELECT day FROM named
  WHERE NOT deleted AND name NOT IN (FROM keys) AND (
    regexp_replace(name, '_before_(drop|expiry)$', '') IN (FROM keys)
    OR (
      (project, total_rows, size) IN (SELECT (project, total_rows, size) FROM watched WHERE size > 0 AND name IN (FROM keys))
      AND name NOT IN (SELECT name FROM named WHERE day = (SELECT min(day) FROM watched))
    )
  )
),
days AS (
  SELECT DISTINCT day, places.*
  FROM (SELECT DISTINCT project, location, dataset FROM watched) AS places
  JOIN storage_snapshots AS snapshots ON snapshots.project IS NOT DISTINCT FROM places.project AND snapshots.location = places.location
  WHERE day >= (FROM first_days) AND day NOT IN (FROM days_with_copies)
),
sums AS (
  SELECT day, project, dataset, known_sum(COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$')) AS "\1"
  FROM watched GROUP BY day, project, dataset
)
SELECT days.day, concat(days.project || '.', days.dataset) AS dataset, days.location, models.billing_model AS model,
  sums.day IS NOT NULL AS any_tables, sums.* EXCLUDE (day, project, dataset)
FROM days
LEFT JOIN sums ON sums.day = days.day AND sums.project IS NOT DISTINCT FROM days.project AND sums.dataset = days.dataset
ASOF LEFT JOIN dataset_models AS models
  ON coalesce(models.project, '') = coalesce(days.project, '') AND models.dataset = days.dataset AND days.day >= models.day
ORDER BY days.day
