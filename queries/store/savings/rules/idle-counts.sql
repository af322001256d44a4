SELECT dataset_name, project, location, day, verdict, count(*) AS tables, count(*) FILTER (cost >= :minimum) AS costly
FROM idle_tables
GROUP BY dataset_name, project, location, day, verdict
ORDER BY project, dataset_name, min(name)
