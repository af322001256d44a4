-- Each query that has taken the place of another in a workload, beside that other. Days are sets of bits, as in RunRate.
WITH queries AS MATERIALIZED (
  SELECT workload, fingerprint, bit_or(1 << ((<end> - 1 - quarter) // 96)) AS days, min(quarter) AS first, max(quarter) AS last, sum(cost) AS cost
  FROM <rows> GROUP BY ALL
),
-- Those that ran on every day on which their workload did, from their first to their last.
regular AS MATERIALIZED (
  SELECT *, CAST(floor(log2(days + 0.5)) AS INTEGER) AS age, days & -days AS last_day
  FROM (SELECT *, bit_or(days) OVER (PARTITION BY workload) AS workload_days FROM queries)
  WHERE workload_days & ((2 << age) - last_day) = days
)
SELECT DISTINCT ON (new.fingerprint, old.fingerprint) workload, new.fingerprint, CAST(new.days AS BIGINT), old.fingerprint, CAST(old.last_day AS BIGINT),
  -- For how many days of the calendar one day's runs have stood.
  CAST((old.age - new.age) / bit_count(new.workload_days & ((2 << old.age) - (2 << new.age))) AS DOUBLE),
  CAST(coalesce(new.cost / nullif(old.cost / bit_count(old.days), 0), 0) AS DOUBLE)
FROM (FROM regular WHERE last_day = workload_days & -workload_days AND bit_count(days) < 7) AS new
JOIN (FROM regular WHERE bit_count(days) > 1) AS old USING (workload)
WHERE new.first > old.last AND old.age > new.age AND bit_count(old.days | new.days) >= <recurring_days>
  -- The old one has missed a run: it is not just another step, earlier in the day.
  AND new.last - old.last >= 20 * 4
  AND bit_count(new.workload_days & (old.last_day - 1) & ~new.days) < 7
ORDER BY new.fingerprint, old.fingerprint, workload
LIMIT 20000
