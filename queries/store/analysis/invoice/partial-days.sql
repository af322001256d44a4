-- The days in which an export by the hour begins or ends: the day on one side is missing, and the day
-- on the other has usage in most hours, some of them beyond this one's.
WITH days AS (
  SELECT day, min(hour(local_at)) AS first_hour, max(hour(local_at)) AS last_hour, count(local_at) > 12 AS busy
  FROM (
    SELECT day, timezone('America/Los_Angeles', timezone('UTC', hour_at)) AS local_at
    FROM (SELECT DISTINCT day, hour_at FROM invoice_lines WHERE cost_type = 'regular')
  )
  GROUP BY day
)
SELECT days.day
FROM days
LEFT JOIN days AS earlier ON earlier.day = days.day - 1
LEFT JOIN days AS later ON later.day = days.day + 1
WHERE (earlier.day IS NULL AND later.busy AND days.first_hour > later.first_hour)
  OR (later.day IS NULL AND earlier.busy AND days.last_hour < earlier.last_hour)
