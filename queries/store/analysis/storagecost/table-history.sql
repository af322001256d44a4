SELECT *, total_rows AS "rows"
FROM table_storage
WHERE table_name = :name AND concat(project || '.', dataset, '.', table_name) = :table AND NOT deleted
ORDER BY day
