-- The usage of a month, with each project's nearest day before and after it.
WITH days AS (
  -- A Pacific day is over by 08:00 UTC on the next.
  SELECT day, project, location,
    min(read_at) >= day + INTERVAL 32 HOUR + to_days(CAST(:lagDays AS INTEGER)) AS complete
  FROM storage_usage
  GROUP BY day, project, location
),
wanted AS (
  FROM days
  WINDOW place AS (PARTITION BY project, location, complete ORDER BY day)
  QUALIFY coalesce(lead(day) OVER place > CAST(:month AS DATE), true)
    AND coalesce(lag(day) OVER place < last_day(CAST(:month AS DATE)), true)
)
SELECT * EXCLUDE (read_at)
FROM storage_usage JOIN wanted USING (day, project, location)
