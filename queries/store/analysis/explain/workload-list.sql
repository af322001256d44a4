-- The workloads of two periods, numbered from 0, each with its runs and its sums by period and kind of job.
WITH later AS NOT MATERIALIZED (SELECT *, (<compared>) IS TRUE AS compared FROM <now>),
earlier AS NOT MATERIALIZED (SELECT *, (<compared>) IS TRUE AS compared FROM <before>),
measures AS (
  SELECT workload, cost, earlier_cost, runs, cost / nullif(runs, 0) AS cost_per_run,
    abs(coalesce(compared_cost, 0) - coalesce(earlier_compared_cost, 0)) AS change
  FROM (SELECT workload, sum(cost) AS cost, sum(cost) FILTER (compared) AS compared_cost, <runs> AS runs FROM later GROUP BY workload)
  FULL JOIN (
    SELECT workload, sum(cost) AS earlier_cost, sum(cost) FILTER (compared) AS earlier_compared_cost FROM earlier GROUP BY workload
  ) USING (workload)
),
ranked AS MATERIALIZED (
  SELECT workload, row_number() OVER (ORDER BY measure DESC NULLS LAST, earlier_cost DESC NULLS LAST, workload) - 1 AS position
  FROM (
    SELECT workload, <sort> AS measure, earlier_cost FROM measures
    ORDER BY measure DESC NULLS LAST, earlier_cost DESC NULLS LAST, workload LIMIT <limit> OFFSET <skipped>
  )
),
run_counts AS (SELECT workload, <runs> AS run_count FROM later SEMI JOIN ranked USING (workload) GROUP BY workload),
sums AS (
  SELECT workload, true AS is_later, compared, kind, <sums> FROM later SEMI JOIN ranked USING (workload) GROUP BY ALL
  UNION ALL
  SELECT workload, false, compared, kind, <sums> FROM earlier SEMI JOIN ranked USING (workload) GROUP BY ALL
)
SELECT position, workload, run_count, is_later, compared, CAST(kind AS BIGINT), jobs, bytes, slot_ms, charge
FROM ranked JOIN sums USING (workload) LEFT JOIN run_counts USING (workload)
