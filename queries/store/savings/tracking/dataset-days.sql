-- The bytes of some datasets in each storage snapshot of their project.
WITH watched AS (SELECT *, concat(project || '.', dataset) AS name FROM stored_datasets WHERE name IN (SELECT unnest(:keys))),
snapshots AS (
  SELECT day, dataset_id, name, watched.location, watched.project, dataset
  FROM watched JOIN storage_records AS records ON records.project IS NOT DISTINCT FROM watched.project AND records.location = watched.location
  WHERE kind = 'SNAPSHOT' AND day >= :firstDay
),
sizes AS (FROM dataset_sizes SEMI JOIN watched USING (dataset_id) WHERE day >= :firstDay AND tables > 0)
SELECT snapshots.day, name AS dataset, snapshots.location, models.billing_model AS model, tables IS NOT NULL AS any_tables,
  active_logical, long_term_logical, active_physical, long_term_physical, time_travel, fail_safe
FROM snapshots
LEFT JOIN sizes USING (day, dataset_id)
ASOF LEFT JOIN (FROM dataset_models WHERE dataset IN (SELECT dataset FROM watched)) AS models
  ON coalesce(models.project, '') = coalesce(snapshots.project, '') AND models.dataset = snapshots.dataset AND snapshots.day >= models.day
ORDER BY snapshots.day
