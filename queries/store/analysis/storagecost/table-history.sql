-- The days whose sizes have been thinned out are left out.
WITH sizes AS MATERIALIZED (
  FROM table_sizes
  WHERE NOT deleted AND table_id = (
    SELECT min(table_id) FROM stored_tables JOIN stored_datasets USING (dataset_id)
    WHERE table_name = :name AND concat(project || '.', dataset, '.', table_name) = :table
  )
)
SELECT *, total_rows AS "rows"
FROM storage_snapshots AS snapshots
JOIN sizes ON snapshots.project IS NOT DISTINCT FROM sizes.project AND snapshots.location = sizes.location AND day BETWEEN sized_from AND last_day
ORDER BY day
