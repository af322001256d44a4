-- The rough costs by which the workloads of two periods are ranked. A stem is as much of a key as decides its kind.
CREATE TEMP TABLE <costs> AS
SELECT workload, regexp_extract(workload, '^(.*?: (queries on |(unit_)?test[.])?|.*)') AS stem,
  sum(cost) FILTER (is_later) AS later_cost, sum(cost) FILTER (NOT is_later) AS earlier_cost,
  abs(coalesce(sum(if(is_later, cost, -cost)) FILTER (<compared>), 0)) AS change
FROM (SELECT *, true AS is_later FROM <now> UNION ALL SELECT *, false FROM <before>) AS both_periods
GROUP BY workload
