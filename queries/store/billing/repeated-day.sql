-- The export's rows have no id, and two may be alike by chance. All the rows of an hour are not.
WITH copies AS (
  SELECT day, hour_at, cost, count(*) AS copies FROM staged_rows AS line GROUP BY day, hour_at, cost, line
)
SELECT day FROM copies GROUP BY day, hour_at HAVING min(copies) > 1 AND bool_or(cost != 0)
ORDER BY day LIMIT 1
