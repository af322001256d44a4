SELECT
  outcome,
  sum(job_count)::BIGINT AS jobs,
  sum(cost_units) AS cost_units,
  (sum(job_count) FILTER (unpriced))::BIGINT AS unpriced_jobs,
  sum(saved_units) AS saved_units,
  (sum(job_count) FILTER (saved_units IS NULL))::BIGINT AS unvalued_hits
FROM cache_outcomes
GROUP BY outcome
ORDER BY sum(cost_units) DESC NULLS LAST, jobs DESC, outcome
