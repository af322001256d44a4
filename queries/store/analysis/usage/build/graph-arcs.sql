-- Makes the arcs of some days of one block again; docs/workloads.md has the rules.

CREATE OR REPLACE TEMP TABLE written_families AS
SELECT destination, table_family(destination) AS family, table_number(family) AS target
FROM (SELECT DISTINCT destination FROM <jobs> WHERE destination IS NOT NULL);

CREATE OR REPLACE TEMP TABLE graph_jobs AS
SELECT entry, day, workload, environment, if(starts_with(workload, 'one-off: '), candidate_table, NULL) AS part,
  CAST(hash(workload, environment, part) >> 1 AS BIGINT) AS node, target, succeeded, cache_hit, fingerprint, copies AND reads_nothing AS copies,
  -- The statements of a script that no tool names may belong to several workloads.
  if(candidate_table IS NULL, NULL, run) AS script,
  reads_unknown AND any_bytes IS NOT false AS reads_unknown,
  CASE
    WHEN environment != 'production' THEN <development>
    WHEN starts_with(workload, 'dbt: test.') OR starts_with(workload, 'dbt: unit_test.') THEN <test>
    WHEN statement = 'CREATE_VIEW' THEN <view>
    ELSE <read>
  END AS role,
  lower(split_part(workload, ': ', 1)) AS prefix,
  (statement = 'SELECT' AND target IS NULL) IS TRUE AS selects,
  -- Tools that build tables look at them first, and nobody sees the answer.
  selects AND prefix NOT IN ('dbt', 'dataform') AND prefix NOT IN <sync_tools> AS answers,
  (statement IN ('CREATE_TABLE_AS_SELECT', 'INSERT', 'MERGE', 'UPDATE', 'DELETE', 'LOAD', 'COPY')) IS TRUE AS must_write,
  (prefix IN <bi_tools> OR statement IN ('EXTRACT', 'EXPORT_DATA')) IS TRUE AS delivers
FROM <jobs>
JOIN (SELECT day, unnest(range(first, until)) AS quarter FROM (VALUES <days>) AS days (day, first, until)) USING (quarter)
LEFT JOIN written_families USING (destination)
-- These move no data.
WHERE regexp_matches(statement, '^(DROP|ALTER|GRANT|REVOKE)') IS NOT TRUE;

CREATE OR REPLACE TEMP TABLE graph_reads AS
WITH listed AS MATERIALIZED (SELECT day, node, role, family, wildcard, target, script, fingerprint, selects, answers FROM <listed>),
hits AS MATERIALIZED (SELECT DISTINCT day, node, role, fingerprint FROM graph_jobs WHERE cache_hit),
reads AS (
  SELECT day, node, role, family, wildcard, target, answers FROM listed
  UNION ALL
  -- A cache hit lists no tables, but the run that it repeats does.
  SELECT day, node, role, family, wildcard, NULL, true
  FROM hits JOIN (SELECT DISTINCT day, fingerprint, family, wildcard FROM listed SEMI JOIN hits USING (fingerprint)) USING (day, fingerprint)
  UNION ALL
  -- Whoever reads a script's temporary tables reads what they were made from.
  SELECT day, node, role, family, wildcard, NULL, false
  FROM (SELECT DISTINCT day, node, role, script FROM listed WHERE family = 0 AND script IS NOT NULL)
  JOIN (SELECT DISTINCT day, script, family, wildcard FROM listed WHERE target IS NULL AND NOT selects AND script IS NOT NULL) USING (day, script)
)
SELECT day, node, role, family, wildcard, bool_or(target != family) IS TRUE AS builds_another, bool_and(answers) AS only_answers
FROM reads GROUP BY day, node, role, family, wildcard;

CREATE OR REPLACE TEMP TABLE new_arcs AS
WITH targets AS MATERIALIZED (
  SELECT day, node, target AS family, bool_or(succeeded) AS written FROM graph_jobs WHERE target IS NOT NULL GROUP BY ALL
),
-- A workload's own output is no input, unless it builds another table from it.
inputs AS MATERIALIZED (
  SELECT graph_reads.* FROM graph_reads LEFT JOIN targets USING (day, node, family)
  WHERE family != 0 AND (written IS NULL OR builds_another OR wildcard)
),
-- A script's temporary tables are not stored, so its statements rightly have no destination.
blind_writers AS (
  SELECT day, node FROM graph_jobs WHERE role = <read> GROUP BY day, node
  HAVING bool_or(must_write) AND bool_and(succeeded) AND count(target) = 0
  EXCEPT SELECT day, node FROM graph_reads WHERE family = 0
),
arcs AS (
  SELECT day, family AS tail, node AS head, role, wildcard FROM inputs
  UNION ALL SELECT day, node, family, <write>, false FROM targets WHERE written
  UNION ALL SELECT day, <unknown_source>, node, role, false FROM graph_jobs WHERE reads_unknown
  UNION ALL SELECT day, <copy_source>, node, role, false FROM graph_jobs WHERE copies AND succeeded
  UNION ALL SELECT day, node, <unknown_target>, <write>, false FROM blind_writers
  UNION ALL SELECT day, node, <results>, <read>, false FROM graph_jobs WHERE delivers AND role = <read>
  UNION ALL SELECT day, node, <results>, <read>, false FROM inputs WHERE only_answers AND role = <read>
)
SELECT <block> AS block, bit_or(CAST(1 AS BIGINT) << day) AS days, tail, head, role, wildcard FROM arcs GROUP BY ALL;

UPDATE derived.graph_arcs SET days = days & ~<mask> WHERE block = <block> AND days & <mask> != 0;

MERGE INTO derived.graph_arcs AS stored USING new_arcs USING (block, tail, head, role, wildcard)
WHEN MATCHED THEN UPDATE SET days = stored.days | new_arcs.days
WHEN NOT MATCHED THEN INSERT BY NAME;

DELETE FROM derived.graph_arcs WHERE block = <block> AND days = 0;

INSERT INTO derived.graph_nodes BY NAME
SELECT DISTINCT node AS id, workload, environment, part AS table_name FROM graph_jobs WHERE node NOT IN (SELECT id FROM derived.graph_nodes);

INSERT INTO derived.graph_nodes BY NAME
WITH names AS (
  SELECT target AS id, family AS table_name, destination AS name FROM written_families WHERE target NOT IN (SELECT id FROM derived.graph_nodes)
  UNION ALL
  SELECT family, read_family(name), name
  FROM (FROM derived.read_tables WHERE family IN (SELECT tail FROM new_arcs EXCEPT SELECT id FROM derived.graph_nodes))
)
SELECT id, table_name, arg_max(name, (name = table_name, name)) AS example, table_number(regexp_replace(table_name, '[.][^.]*$', '')) AS dataset
FROM names GROUP BY id, table_name;
