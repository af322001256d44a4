-- One workload's mean cost and duration of a run, by the day on which the run ended. A sum has lost its jobs' times, and
-- the tasks of a DAG without dates cannot be put together, so neither has a duration.
WITH own AS MATERIALIZED (
  SELECT if(run IS NULL, quarter, max(quarter) OVER (PARTITION BY run)) AS quarter, entry, job, billed_at, summed, cost, jobs, run, runs, task
  FROM <usage>
),
dated AS MATERIALIZED (SELECT *, <day> AS day FROM own),
starts AS (
  SELECT <job> AS job, billed_at, started_at FROM jobs WHERE billed_at >= <start> AND billed_at < <end> AND summed_by IS NULL
),
durations AS (
  SELECT day, avg(seconds) AS seconds
  FROM (
    SELECT day, (epoch_ms(max(billed_at)) - epoch_ms(min(started_at))) / 1000 AS seconds
    FROM dated JOIN starts USING (job, billed_at) WHERE task IS NULL GROUP BY day, run, if(run IS NULL, entry, NULL)
  )
  -- In a day that has sums, the jobs kept whole are the costliest, and no fair sample.
  WHERE day NOT IN (SELECT day FROM dated WHERE summed)
  GROUP BY day
)
SELECT day, cost_per_run, seconds
FROM (
  SELECT day, if(100 * coalesce(sum(jobs) FILTER (cost IS NULL), 0) > sum(jobs), NULL, sum(cost) / nullif(<runs>, 0)) AS cost_per_run
  FROM dated GROUP BY day
)
LEFT JOIN durations USING (day)
