-- When each table was written, and by whom last. Days are UTC.
CREATE OR REPLACE TEMP TABLE table_writes AS
SELECT table_name, max(last) AS last, arg_max(last_user, last) AS last_user, min(day) AS first_day, count(*) AS days,
  coalesce(max(gap), 0) AS longest_gap_days
FROM (
  SELECT destination AS table_name, CAST(billed_at AS DATE) AS day, max(billed_at) AS last,
    arg_max("user", billed_at) AS last_user, day - lag(day) OVER (PARTITION BY table_name ORDER BY day) AS gap
  FROM <jobs>
  WHERE destination IS NOT NULL AND succeeded
  GROUP BY table_name, day
)
GROUP BY table_name
