-- A script runs for a day at most.
FROM jobs
WHERE billed_at BETWEEN CAST(:at AS TIMESTAMP) - INTERVAL 2 DAY AND CAST(:at AS TIMESTAMP) + INTERVAL 2 DAY
  AND parent_job_id = :id AND location = :location AND project IS NOT DISTINCT FROM :project
