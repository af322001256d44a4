-- For each cell and day: its cost and its jobs; the cost of the runs that "match" an earlier run of their query; what those
-- were "expected" to cost, at their query's mean before the later period; and a "spread", which the variance of the
-- difference is in proportion to.
WITH usual AS (
  SELECT query, sum(jobs) AS runs, sum(cost) / sum(jobs) AS each
  FROM cause_lines WHERE query IS NOT NULL AND day < <first_later> GROUP BY query HAVING runs > 0 AND sum(cost) > 0
)
SELECT cell, CAST(day AS BIGINT), sum(cost), CAST(sum(jobs) AS DOUBLE),
  sum(if(each IS NULL, 0, cost)), coalesce(sum(jobs * each), 0),
  coalesce(sum(jobs * each * each * (1 + if(day < <first_later>, -1, 1) / runs)), 0)
FROM cause_jobs LEFT JOIN usual USING (query)
WHERE lot = 0
GROUP BY ALL
