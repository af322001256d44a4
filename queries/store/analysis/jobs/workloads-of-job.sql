-- A script runs for a day at most.
WITH found AS MATERIALIZED (
  SELECT <job> AS job, billed_at, location FROM jobs
  WHERE billed_at BETWEEN CAST(:at AS TIMESTAMP) - INTERVAL 2 DAY AND CAST(:at AS TIMESTAMP) + INTERVAL 2 DAY
    AND :id IN (job_id, parent_job_id) AND location = :location AND project IS NOT DISTINCT FROM :project
)
SELECT DISTINCT workload FROM derived.usage SEMI JOIN found USING (job, billed_at, location)
WHERE project IS NOT DISTINCT FROM :project
ORDER BY workload LIMIT 10
