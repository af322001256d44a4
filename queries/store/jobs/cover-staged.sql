-- A file covers the time between its first and last job, for each project and location in it, and
-- beyond them the hours of the day in which it has next to no jobs: an export that ends at 19:00 has
-- all of that day if nothing ever runs in the evening.
INSERT INTO spans
WITH hours AS MATERIALIZED (
  SELECT date_trunc('hour', billed_at) AS at_hour, count(*) AS jobs FROM merged GROUP BY ALL
),
file AS (
  SELECT min(at_hour) AS first_hour, max(at_hour) AS last_hour, sum(jobs) AS jobs,
    count(DISTINCT CAST(at_hour AS DATE)) AS days_with_jobs, date_diff('day', first_hour, last_hour) + 1 AS days,
    days >= 3 AND days_with_jobs >= 0.6 * days AND sum(jobs) >= 10 * days AS dense
  FROM hours
),
quiet AS (
  SELECT
    coalesce(min(nullif((hour(first_hour) - busy + 24) % 24, 0)), 24) - 1 AS hours_before,
    coalesce(min(nullif((busy - hour(last_hour) + 24) % 24, 0)), 24) AS hours_after
  FROM file, (SELECT hour(at_hour) AS busy FROM hours GROUP BY ALL HAVING sum(jobs) >= 0.005 * (SELECT jobs FROM file))
)
SELECT
  if(dense, 'EXPORT', 'SPARSE_EXPORT'), project, location,
  first_hour - to_hours(if(dense, hours_before, 0)),
  last_hour + to_hours(if(dense, hours_after, 1))
FROM (SELECT DISTINCT project, location FROM merged), file, quiet
EXCEPT FROM spans
