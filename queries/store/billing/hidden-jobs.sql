SELECT project, location, job_id, epoch_us(billed_at) AS billed_us
FROM on_demand_jobs
WHERE bytes_billed IS NULL AND billed_at >= :since
ORDER BY billed_at DESC, job_id
LIMIT :rows
