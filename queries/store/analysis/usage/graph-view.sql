-- The arcs of some days. Those that are not in_period were seen only in the days before it.
CREATE OR REPLACE TEMP VIEW stored_arcs AS
SELECT tail, head, role, wildcard, days & (<period_mask>) != 0 AS in_period
FROM derived.graph_arcs WHERE block BETWEEN <first_block> AND <last_block> AND days & (<seen_mask>) != 0;

CREATE OR REPLACE TEMP TABLE wildcard_arcs AS
WITH reads AS MATERIALIZED (FROM stored_arcs WHERE wildcard),
patterns AS MATERIALIZED (SELECT id AS pattern, dataset, table_name[:-2] AS prefix FROM derived.graph_nodes WHERE id IN (SELECT tail FROM reads)),
-- A table may be known only from a snapshot of sizes.
tables AS (
  SELECT id, dataset, table_name FROM derived.graph_nodes WHERE dataset IN (SELECT dataset FROM patterns)
  UNION
  SELECT table_number(name), table_number(regexp_replace(name, '[.][^.]*$', '')), name FROM (SELECT read_family(<table>) AS name)
)
SELECT id AS tail, head, role, in_period, pattern
FROM patterns JOIN tables USING (dataset) JOIN reads ON reads.tail = pattern
WHERE starts_with(table_name, prefix) AND id != pattern;

CREATE OR REPLACE TEMP VIEW arcs AS
SELECT tail, head, role, in_period FROM stored_arcs UNION ALL SELECT tail, head, role, in_period FROM wildcard_arcs;
