-- Finds what feeds a workload or a table, and what of that would go with it; docs/workloads.md has the rules.
-- Each walk ends in a table, since DuckDB cannot guess its size, and would join it the wrong way round.

-- The walks begin in production, if it ever ran there.
CREATE OR REPLACE TEMP TABLE subject AS
SELECT id, environment = 'production' OR NOT bool_or(environment = 'production') OVER () AS is_start
FROM derived.graph_nodes WHERE workload = <workload>
UNION ALL
SELECT table_number(read_family(<table>)), true WHERE <table> IS NOT NULL;

-- Each node with its distance, and the next node on a shortest way to the subject.
CREATE OR REPLACE TEMP TABLE upstream AS
WITH RECURSIVE walk (id, steps, next) USING KEY (id) AS (
  SELECT id, 0, id FROM subject WHERE is_start
  UNION ALL
  SELECT tail, min(steps) + 1, min(head)
  FROM (
    -- The earlier days count only for a table that was not written in the period, or a workload that read nothing.
    SELECT tail, head, steps FROM arcs JOIN walk ON head = walk.id
    QUALIFY in_period OR NOT bool_or(in_period) OVER (PARTITION BY head)
  )
  WHERE tail NOT IN (SELECT id FROM recurring.walk)
  GROUP BY tail
)
FROM walk;

-- Tests, views and development runs need a table only if something needs what they make of it.
CREATE OR REPLACE TEMP TABLE region AS
WITH RECURSIVE walk (id) AS (
  SELECT id FROM upstream ANTI JOIN subject USING (id) WHERE id > <results>
  UNION
  SELECT head FROM arcs JOIN walk ON tail = walk.id WHERE role != <read> AND head > <results> AND head NOT IN (SELECT id FROM subject)
)
FROM walk;

CREATE OR REPLACE TEMP TABLE outflows AS
SELECT DISTINCT tail, head, role = <read> AS uses FROM arcs WHERE tail IN (FROM region) AND head NOT IN (SELECT id FROM subject);

-- What stays when the subject goes: all that leads, by another way, to a reader that does not feed the subject.
CREATE OR REPLACE TEMP TABLE needed AS
WITH RECURSIVE walk (id) AS (
  SELECT DISTINCT tail FROM outflows WHERE uses AND head NOT IN (SELECT id FROM upstream)
  UNION
  SELECT tail FROM outflows JOIN walk ON head = walk.id
)
FROM walk;

CREATE OR REPLACE TEMP TABLE members AS
SELECT 'UPSTREAM' AS side, upstream.*, id NOT IN (FROM needed) AND <can_keep> AS exclusive, graph_nodes.* EXCLUDE (id)
FROM upstream JOIN derived.graph_nodes USING (id) ANTI JOIN subject USING (id);
