SELECT DISTINCT project, dataset
FROM table_storage
WHERE location = :location AND project = coalesce(:project, project) AND day >= CAST(CAST(:since AS TIMESTAMP) AS DATE)
ORDER BY ALL
