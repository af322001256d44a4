WITH planned AS (
  SELECT plan.project, plan.job_id, any_value(fingerprint) AS fingerprint, any_value(billed_at) AS billed_at
  FROM (SELECT DISTINCT project, job_id, id_hash FROM job_stages) AS plan
  JOIN jobs ON jobs.id_hash = plan.id_hash AND jobs.job_id = plan.job_id AND coalesce(jobs.project = plan.project, true)
  WHERE billed_at >= (SELECT max(billed_at) FROM jobs) - INTERVAL 35 DAY
  GROUP BY ALL
  -- If two stored jobs share the id, the plan could be of either, and is skipped.
  HAVING count(*) = 1 AND count(fingerprint) = 1
)
SELECT stage.*, fingerprint, billed_at AS ended_at
FROM planned
JOIN job_stages AS stage ON stage.job_id = planned.job_id AND stage.project IS NOT DISTINCT FROM planned.project
ORDER BY billed_at, stage.job_id, stage.project, position
