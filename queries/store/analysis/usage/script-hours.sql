-- From the first to the last hour with a statement of any script that has a job in a time.
SELECT epoch_us(date_trunc('hour', min(billed_at))), epoch_us(date_trunc('hour', max(billed_at)) + INTERVAL 1 HOUR)
FROM jobs
WHERE billed_at >= <start> - INTERVAL 1 DAY AND billed_at < <end> + INTERVAL 1 DAY
  AND parent_job_id IN (
    SELECT coalesce(parent_job_id, job_id) FROM jobs WHERE billed_at >= <start> AND billed_at < <end> AND (parent_job_id IS NOT NULL OR has_children)
  )
HAVING count(*) > 0
