SELECT * REPLACE (CAST(day AS VARCHAR) AS day)
FROM table_storage
WHERE table_name = :name AND concat(project || '.', dataset, '.', table_name) = :table AND NOT deleted
ORDER BY day
