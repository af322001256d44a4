SELECT
  key,
  sum(cost_units) AS cost_units,
  sum(cost_units) FILTER (estimated) AS estimated_units,
  sum(job_count)::BIGINT AS jobs,
  sum(bytes_billed) AS bytes_billed,
  sum(slot_ms) AS slot_ms,
  (sum(job_count) FILTER (cache_hit))::BIGINT AS cache_hits,
  (sum(job_count) FILTER (error_reason IS NOT NULL))::BIGINT AS failed_jobs,
  (sum(job_count) FILTER (unpriced))::BIGINT AS unpriced_jobs
FROM <usage>
GROUP BY key
ORDER BY sum(cost_units) DESC NULLS LAST, jobs DESC, key NULLS LAST
LIMIT :rows
