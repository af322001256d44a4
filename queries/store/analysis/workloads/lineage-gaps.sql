-- What the graph cannot show: see LineageGaps.
WITH blind AS MATERIALIZED (FROM arcs WHERE tail IN (<unknown_source>, <copy_source>) AND role = <read> AND head NOT IN (SELECT id FROM subject)),
tables AS (FROM members WHERE side = 'UPSTREAM' AND workload IS NULL),
-- The accounts whose jobs feed or read the tables upstream, and came without what would name their workload.
unnamed AS (
  SELECT "user"
  FROM (SELECT "user", workload, environment, if(starts_with(workload, 'one-off: '), candidate_table, NULL) AS part FROM <unnamed_usage>) AS used
  JOIN derived.graph_nodes AS node ON node.workload = used.workload AND node.environment = used.environment AND node.table_name IS NOT DISTINCT FROM part
  WHERE regexp_matches(used.workload, '^(table|query|one-off): |: queries on ')
    AND id IN (SELECT id FROM members WHERE side = 'UPSTREAM' UNION ALL SELECT head FROM outflows)
)
SELECT
  EXISTS (FROM upstream WHERE id = <unknown_source>) AS unknown_inputs,
  EXISTS (FROM upstream WHERE id = <copy_source>) AS copied_inputs,
  EXISTS (FROM upstream WHERE steps > 0) AS any_inputs,
  EXISTS (SELECT tail FROM arcs WHERE head = <unknown_target> EXCEPT SELECT tail FROM arcs WHERE role = <write> AND head != <unknown_target>) AS unknown_writers,
  EXISTS (FROM blind WHERE tail = <unknown_source>) AS unknown_readers,
  EXISTS (FROM blind WHERE tail = <copy_source>) AS copiers,
  EXISTS (FROM derived.usage WHERE "user" IN (FROM unnamed) AND (origin IS NOT NULL OR <has_columns>)) AS stray_runs,
  (SELECT count(*) FROM members WHERE side = 'UPSTREAM' AND workload IS NOT NULL) AS feeders,
  count(*) AS source_count,
  coalesce(min(name, <listed>), []) AS sources,
  coalesce(min(DISTINCT project, <listed>) FILTER (NOT <is_collected>), []) AS uncollected
FROM (
  -- The tables that no job wrote.
  SELECT name, regexp_replace(name, '[.][^.]*[.][^.]*$', '') AS project
  FROM (SELECT id, table_name AS name FROM tables UNION ALL SELECT id, <table> FROM subject WHERE <table> IS NOT NULL)
  WHERE id NOT IN (SELECT head FROM arcs WHERE role = <write>) AND id NOT IN (SELECT pattern FROM wildcard_arcs)
)
