-- Today's datasets, of the projects whose billing models have not been read today. A dataset with only
-- dropped tables may be gone, options and all, so it keeps the model that it was last seen to have.
WITH today AS (
  SELECT day, project, location FROM storage_snapshots
  WHERE day = CAST(CAST(:now AS TIMESTAMP) AS DATE) AND location = :location AND project = coalesce(:project, project)
)
SELECT DISTINCT project, dataset
FROM today
JOIN table_sizes USING (project, location)
JOIN (SELECT dataset_id, dataset FROM stored_datasets) USING (dataset_id)
ANTI JOIN dataset_models USING (day, project, dataset)
WHERE CAST(CAST(:now AS TIMESTAMP) AS DATE) BETWEEN first_day AND last_day AND (NOT deleted OR starts_with(dataset, '_'))
ORDER BY ALL
