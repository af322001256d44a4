-- Gives each member that is a workload its cost, by kind of job.
CREATE OR REPLACE TEMP TABLE member_costs AS
WITH workloads AS MATERIALIZED (FROM members WHERE workload IS NOT NULL),
-- Of the one-off queries that build nothing, only those that read these tables are downstream.
reading AS (
  WITH tables AS (
    FROM (SELECT id FROM members WHERE side = 'DOWNSTREAM' UNION ALL SELECT id FROM subject)
    WHERE EXISTS (FROM workloads WHERE starts_with(workload, 'one-off: ') AND table_name IS NULL)
  )
  SELECT entry FROM derived.table_usage
  WHERE <quarters> AND table_id IN (
    SELECT id FROM derived.read_tables WHERE family IN (FROM tables UNION SELECT pattern FROM wildcard_arcs WHERE tail IN (FROM tables))
  )
),
sums AS MATERIALIZED (
  SELECT workload, environment, part, kind, <sums>, sum(cost) AS cost
  FROM (
    SELECT *, starts_with(workload, 'one-off: ') AS is_one_off, if(is_one_off, candidate_table, NULL) AS part
    FROM <usage> WHERE workload IN (SELECT workload FROM workloads)
  )
  WHERE NOT is_one_off OR part IS NOT NULL OR entry IN (FROM reading)
  GROUP BY workload, environment, part, kind
)
-- A workload's other environments count with its production, unless they are members themselves.
SELECT side, id, exclusive, kind, jobs, bytes, slot_ms, charge, cost
FROM sums JOIN workloads ON workloads.workload = sums.workload AND workloads.table_name IS NOT DISTINCT FROM sums.part
  AND workloads.environment IN (sums.environment, 'production')
QUALIFY row_number() OVER (PARTITION BY side, sums.workload, sums.environment, part, kind ORDER BY workloads.environment = 'production') = 1;
