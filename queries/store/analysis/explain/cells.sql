-- Cuts the compared jobs into a bounded number of cells, each of one tool and team. The costliest workloads have cells of
-- their own, and within them, so do the costliest sets of tables read.
CREATE OR REPLACE TEMP TABLE cause_workloads AS
SELECT workload FROM <compared> GROUP BY workload ORDER BY sum(cost) DESC NULLS LAST, workload LIMIT <max_workloads>;

CREATE OR REPLACE TEMP TABLE cause_lines AS
WITH jobs AS (
  SELECT *, CASE WHEN <uneven> THEN 2 WHEN starts_with(workload, <one_off>) THEN 1 ELSE 0 END AS lot,
    workload IN (FROM cause_workloads) AS is_large
  FROM <usage>
)
SELECT lot, if(is_large, workload, NULL) AS own_workload, if(lot = 0, <tool>, NULL) AS own_tool, if(lot = 0, <team>, NULL) AS own_team,
  if(is_large AND lot = 0, tables_hash, NULL) AS tables, if(is_large, fingerprint, NULL) AS own_fingerprint,
  -- Runs with one of these are expected to cost the same.
  if(lot = 0 AND NOT one_off, hash(workload, coalesce(fingerprint, tables_hash), environment), NULL) AS query,
  CAST(<day> AS INTEGER) AS day, kind, environment = 'production' AS in_production, min(entry) AS entry, <sums>, coalesce(sum(cost), 0) AS cost
FROM jobs GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE cause_cells AS
WITH split AS (
  SELECT hash(lot, own_workload, own_tool, own_team, tables) AS part, lot, own_workload, own_tool, own_team, tables, min(entry) AS entry, sum(cost) AS cost
  FROM cause_lines GROUP BY ALL
),
-- A workload stays whole, under its main tool and team, so that one which changes hands seems neither to grow nor to shrink.
parts AS (
  SELECT * REPLACE (
    if(own_workload IS NULL, own_tool, arg_max(own_tool, cost) OVER workload) AS own_tool,
    if(own_workload IS NULL, own_team, arg_max(own_team, cost) OVER workload) AS own_team
  )
  FROM split WINDOW workload AS (PARTITION BY lot, own_workload)
),
capped AS (
  SELECT *, if(row_number() OVER (ORDER BY cost DESC, entry) <= <max_cells>, tables, NULL) AS own_tables FROM parts
)
SELECT part,
  dense_rank() OVER (ORDER BY lot, own_workload, own_tool, own_team, own_tables) - 1 AS cell,
  lot, own_workload, own_tool, own_team, if(own_tables IS NULL, NULL, entry) AS entry
FROM capped;

CREATE OR REPLACE TEMP VIEW cause_jobs AS
SELECT cell, lines.* FROM cause_lines AS lines
JOIN (SELECT part, cell FROM cause_cells) ON part = hash(lot, own_workload, own_tool, own_team, tables);
