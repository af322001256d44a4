-- Today's datasets, of the projects whose billing models have not been read today. A dataset with only
-- dropped tables may be gone, options and all, so it keeps the model that it was last seen to have.
WITH today AS (SELECT CAST(CAST(:now AS TIMESTAMP) AS DATE) AS day)
SELECT DISTINCT project, dataset
FROM table_storage
JOIN today USING (day)
ANTI JOIN dataset_models USING (day, project, dataset)
WHERE location = :location AND project = coalesce(:project, project) AND (NOT deleted OR starts_with(dataset, '_'))
ORDER BY ALL
