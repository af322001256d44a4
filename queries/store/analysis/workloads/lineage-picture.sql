-- Ranks the workloads on each side, and chooses what to draw.
CREATE OR REPLACE TEMP TABLE ranked AS
SELECT members.*, row_number() OVER (PARTITION BY side ORDER BY coalesce(cost, 0) DESC, steps, workload, environment, table_name) AS rank
FROM members LEFT JOIN (SELECT side, id, sum(cost) AS cost FROM member_costs GROUP BY ALL) USING (side, id)
WHERE workload IS NOT NULL;

-- The costliest, each with the way to it, until there is no more room.
CREATE OR REPLACE TEMP TABLE drawn AS
WITH RECURSIVE ways (side, id, next, steps, is_workload, rank) AS (
  SELECT side, id, next, steps, true, rank FROM ranked
  -- Most of a warehouse may be downstream, so only the nearest two workloads on each way are drawn.
  WHERE id NOT IN (SELECT head FROM arcs WHERE role = <test>) AND (side = 'UPSTREAM' OR steps <= 4)
  QUALIFY row_number() OVER (PARTITION BY side ORDER BY rank) <= <workloads>
  UNION ALL
  SELECT members.side, members.id, members.next, members.steps, workload IS NOT NULL, rank
  FROM ways JOIN members ON members.side = ways.side AND members.id = ways.next
),
workloads AS (
  SELECT side, id, next FROM ways WHERE is_workload GROUP BY side, id, next, steps
  QUALIFY row_number() OVER (PARTITION BY side ORDER BY min(rank), steps) <= <workloads>
)
FROM workloads UNION ALL SELECT unnest(['UPSTREAM', 'DOWNSTREAM']), id, id FROM subject WHERE is_start;

CREATE OR REPLACE TEMP TABLE drawn_arcs AS
WITH near AS MATERIALIZED (
  SELECT DISTINCT tail, head, role = <write> AS writes, if(writes, tail, head) AS workload_id, if(writes, head, tail) AS table_id
  FROM arcs WHERE tail IN (SELECT id FROM drawn) OR head IN (SELECT id FROM drawn)
),
tables AS (SELECT side, id, steps, table_name FROM members WHERE workload IS NULL UNION ALL SELECT side, id, 0, <table> FROM drawn WHERE id = next AND <table> IS NOT NULL),
joined AS MATERIALIZED (
  SELECT near.*, tables.side, steps, table_name, table_id = drawn.next AS on_the_way
  FROM near JOIN drawn ON drawn.id = workload_id JOIN tables ON tables.id = table_id AND tables.side = drawn.side
),
-- First the tables that hold the picture together, then those between two workloads, then a few loose ends.
chosen AS (
  SELECT table_id, row_number() OVER (PARTITION BY side, between_two ORDER BY vital DESC, steps, table_name) <= if(between_two, 2 * <workloads>, <loose_tables>) AS fits
  FROM (
    SELECT side, table_id, steps, table_name, bool_or(on_the_way) AS vital, vital OR (bool_or(writes) AND bool_or(NOT writes)) AS between_two
    FROM joined GROUP BY side, table_id, steps, table_name
    HAVING between_two OR bool_or(writes) = (side = 'DOWNSTREAM')
  )
)
SELECT DISTINCT if(tail IN (SELECT id FROM subject), 0, tail) AS tail, if(head IN (SELECT id FROM subject), 0, head) AS head
FROM joined WHERE table_id IN (SELECT table_id FROM chosen WHERE fits);
