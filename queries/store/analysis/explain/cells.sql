-- Cuts the compared jobs into a bounded number of cells, each of one tool and team. The costliest workloads have cells of
-- their own, and within them, so do the costliest sets of tables read.
CREATE OR REPLACE TEMP TABLE cause_workloads AS
SELECT CAST(row_number() OVER () AS SMALLINT) AS number, *
FROM (SELECT workload FROM <compared> GROUP BY workload ORDER BY sum(cost) DESC NULLS LAST, workload LIMIT <max_workloads>);

-- A line for each row of usage, since few would merge.
CREATE OR REPLACE TEMP TABLE cause_lines AS
WITH jobs AS (
  SELECT *, CAST(CASE WHEN <uneven> THEN 2 WHEN starts_with(workload, <one_off>) THEN 1 ELSE 0 END AS TINYINT) AS lot
  FROM <usage> LEFT JOIN cause_workloads USING (workload)
)
SELECT lot, number, entry,
  hash(lot, number, CASE WHEN lot = 0 THEN if(number IS NULL, hash(<tool>, <team>), hash(tables_hash)) END) AS part,
  -- Runs with one of these are expected to cost the same.
  CASE WHEN lot = 0 AND NOT one_off AND <executed> THEN hash(workload, coalesce(fingerprint, tables_hash), environment) END AS query,
  CAST(<day> AS SMALLINT) AS day, kind, environment = 'production' AS in_production, jobs, bytes, slot_ms, charge, coalesce(cost, 0) AS cost
FROM jobs;

CREATE OR REPLACE TEMP TABLE cause_cells AS
WITH parts AS MATERIALIZED (
  SELECT part, any_value(lot) AS lot, any_value(number) AS number, arg_max(entry, cost) AS entry, sum(cost) AS cost FROM cause_lines GROUP BY part
),
ranked AS MATERIALIZED (
  SELECT *, number IS NOT NULL AND row_number() OVER (ORDER BY cost DESC, entry) <= <max_cells> AS has_tables,
    -- A workload stays whole, under the tool and team of its costliest job, so that one which changes hands seems neither to grow nor to shrink.
    if(number IS NULL, entry, arg_max(entry, cost) OVER (PARTITION BY lot, number)) AS typical
  FROM parts
)
SELECT part, dense_rank() OVER (ORDER BY lot, workload, own_tool, own_team, if(has_tables, part, NULL)) - 1 AS cell,
  lot, workload, own_tool, own_team, if(has_tables AND lot = 0, entry, NULL) AS entry
FROM ranked
LEFT JOIN cause_workloads USING (number)
LEFT JOIN (
  SELECT entry AS typical, <tool> AS own_tool, <team> AS own_team FROM (FROM <usage> WHERE entry IN (SELECT typical FROM ranked WHERE lot = 0))
) USING (typical);

CREATE OR REPLACE TEMP VIEW cause_jobs AS SELECT cell, lines.* FROM cause_lines AS lines JOIN (SELECT part, cell FROM cause_cells) USING (part);
