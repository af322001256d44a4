-- The team, or else the account, that ran most of each workload. Other environments count only where production has no job.
WITH spenders AS (
  SELECT workload, environment = 'production' AS live, <team> AS team, <user> AS account, coalesce(sum(cost), 0) AS cost, sum(jobs) AS jobs
  FROM <usage> GROUP BY 1, 2, 3, 4
  QUALIFY live = max(live) OVER (PARTITION BY workload)
),
teams AS (
  SELECT workload, team, first(account ORDER BY cost DESC, jobs DESC, account) AS account, sum(cost) AS cost, sum(jobs) AS jobs
  FROM spenders GROUP BY workload, team
)
SELECT workload, first(coalesce(team, account) ORDER BY cost DESC, jobs DESC, team) AS owner
FROM teams GROUP BY workload HAVING owner IS NOT NULL
