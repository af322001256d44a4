SELECT project, location, job_id AS id, CAST(timezone(:zone, timezone('UTC', billed_at)) AS DATE) AS day
FROM on_demand_jobs
WHERE bytes_billed IS NULL AND billed_at >= :since
ORDER BY billed_at DESC, job_id
LIMIT :rows
