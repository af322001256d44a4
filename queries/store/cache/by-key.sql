WITH by_outcome AS (
  SELECT <key> AS key, outcome, outcome NOT IN ('HIT', 'FIRST_RUN', 'UNCHECKED') AS repeated,
    sum(job_count) AS jobs, sum(cost_units) AS cost_units,
    if(outcome IN ('NON_DETERMINISTIC', 'WILDCARD', 'NEVER_CACHED') AND min(cache_culprit) = max(cache_culprit), min(cache_culprit), NULL) AS culprit
  FROM cache_outcomes
  GROUP BY key, outcome
)
SELECT
  key,
  sum(jobs)::BIGINT AS queries,
  (sum(jobs) FILTER (outcome = 'HIT'))::BIGINT AS hits,
  (sum(jobs) FILTER (repeated))::BIGINT AS repeats,
  if(bool_or(repeated OR outcome = 'UNCHECKED'), sum(cost_units) FILTER (repeated), 0) AS repeat_units,
  arg_max(outcome, coalesce(cost_units, 0) + jobs) FILTER (repeated) AS main_reason,
  arg_max_null(culprit, coalesce(cost_units, 0) + jobs) FILTER (repeated) AS culprit
FROM by_outcome
GROUP BY key
ORDER BY repeat_units DESC NULLS LAST, queries DESC, key NULLS LAST
LIMIT :rows
