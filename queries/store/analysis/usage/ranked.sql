-- The costliest values, numbered from 0, with the sums of each by kind of job.
WITH ranked AS MATERIALIZED (
  SELECT value, row_number() OVER (ORDER BY cost DESC NULLS LAST, entries DESC, value) - 1 AS position
  FROM (FROM (<costs>) ORDER BY cost DESC NULLS LAST, entries DESC, value LIMIT <limit>)
)
SELECT position, ranked.value, kind, <sums>
FROM (<chosen>) AS chosen JOIN ranked ON <same_value>
GROUP BY ALL
