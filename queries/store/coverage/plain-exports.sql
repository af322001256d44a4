SELECT project, location, epoch_us(first_at) // 60000000 AS "first", epoch_us(last_at) // 60000000 AS "last",
  coalesce(days_with_jobs, 0) AS days_with_jobs
FROM plain_exports AS files
SEMI JOIN exported_together AS places ON places.project IS NOT DISTINCT FROM files.project AND places.location = files.location
LEFT JOIN (
  SELECT project AS of_project, location AS of_location, count(DISTINCT day) AS days_with_jobs FROM seen_together GROUP BY ALL
) ON of_project IS NOT DISTINCT FROM files.project AND of_location = files.location
