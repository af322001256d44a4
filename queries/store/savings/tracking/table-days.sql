-- The bytes of some tables in each storage snapshot of their project, by dataset. A day is left out while one of
-- them still exists under another name or as a table snapshot, since nothing is saved yet.
WITH named AS MATERIALIZED (
  SELECT table_id, dataset, name = key AS is_watched
  FROM (SELECT table_id, dataset, concat(project || '.', dataset, '.', table_name) AS name FROM stored_tables JOIN stored_datasets USING (dataset_id)
    WHERE concat(project || '.', dataset) IN (SELECT regexp_replace(unnest(:keys), '[.][^.]*$', '')))
  JOIN (SELECT unnest(:keys) AS key) ON key IN (name, regexp_replace(name, '_before_(drop|expiry)$', ''))
),
sizes AS NOT MATERIALIZED (SELECT *, active_logical + long_term_logical AS size FROM billable_sizes WHERE last_day >= :firstDay),
watched AS MATERIALIZED (FROM sizes JOIN named USING (table_id) WHERE is_watched AND NOT is_copy),
snapshots AS MATERIALIZED (SELECT day, project, location FROM storage_snapshots WHERE day >= :firstDay),
watched_days AS MATERIALIZED (
  SELECT day, watched.* FROM watched
  JOIN snapshots ON snapshots.project IS NOT DISTINCT FROM watched.project AND snapshots.location = watched.location AND day BETWEEN first_day AND last_day
),
twins AS MATERIALIZED (
  FROM sizes SEMI JOIN (FROM watched WHERE size > 0) AS watched
    ON watched.size = sizes.size AND watched.total_rows IS NOT DISTINCT FROM sizes.total_rows AND watched.project IS NOT DISTINCT FROM sizes.project
),
copies AS (
  FROM sizes SEMI JOIN named USING (table_id)
  UNION ALL
  FROM twins ANTI JOIN (FROM sizes SEMI JOIN twins USING (table_id) WHERE first_day <= (SELECT min(day) FROM watched_days)) USING (table_id)
),
days_with_copies AS (
  SELECT day FROM copies
  JOIN snapshots ON snapshots.project IS NOT DISTINCT FROM copies.project AND snapshots.location = copies.location AND day BETWEEN first_day AND last_day
  WHERE NOT deleted AND table_id NOT IN (SELECT table_id FROM named WHERE is_watched)
),
days AS (
  SELECT DISTINCT day, places.*
  FROM (SELECT DISTINCT project, location, dataset, dataset_id FROM watched) AS places
  JOIN snapshots ON snapshots.project IS NOT DISTINCT FROM places.project AND snapshots.location = places.location
  WHERE day NOT IN (FROM days_with_copies)
),
sums AS (
  SELECT day, dataset_id, true AS any_tables,
    known_sum(if(day >= sized_from, COLUMNS('^(active_.*|long_term_.*|time_travel|fail_safe)$'), NULL)) AS "\1"
  FROM watched_days GROUP BY day, dataset_id
)
SELECT days.day, concat(days.project || '.', days.dataset) AS dataset, days.location, models.billing_model AS model,
  any_tables IS NOT NULL AS any_tables, sums.* EXCLUDE (day, dataset_id, any_tables)
FROM days
LEFT JOIN sums USING (day, dataset_id)
ASOF LEFT JOIN (FROM dataset_models WHERE dataset IN (SELECT dataset FROM named)) AS models
  ON coalesce(models.project, '') = coalesce(days.project, '') AND models.dataset = days.dataset AND days.day >= models.day
ORDER BY days.day
