-- How the work that a review has no room for uses each table: see UnexaminedWork.Use.
CREATE OR REPLACE TEMP TABLE unexamined_uses AS
WITH runs AS MATERIALIZED (
  SELECT entry, <work> AS work, (epoch_us(<end>) // 900000000 - 1 - quarter) // 96 AS days_ago, if(<executed>, jobs, 0) AS executed,
    <reserved> AS reserved, tool IS NOT DISTINCT FROM <refresh> AS refresh, fingerprint IS NULL AS without_text,
    split_part(written_table, '$', 1) AS written, NOT <load> AND statement IS DISTINCT FROM 'INSERT' AS rewrites,
    statement IS NOT DISTINCT FROM 'CREATE_TABLE_AS_SELECT' AS rebuilds
  FROM <rows>
),
-- As for the examined work, what has neither recurred nor run for a week is over.
live AS MATERIALIZED (
  FROM runs JOIN (
    SELECT work, bit_count(bit_or(1 << days_ago)) >= <recurring_days> AS recurs FROM runs GROUP BY work HAVING recurs OR min(days_ago) < 7
  ) USING (work)
),
reads AS (
  SELECT table_id, count(DISTINCT work) AS readers, count(DISTINCT work) FILTER (recurs) AS regular_readers, sum(executed) AS read_runs,
    bool_or(reserved) AS reserved, bool_or(refresh) AS refreshed, bool_or(without_text) AS without_text
  FROM live JOIN derived.table_usage USING (entry)
  GROUP BY table_id
),
writes AS (
  SELECT written AS name, sum(executed) AS write_runs, bool_or(executed > 0 AND rewrites) AS rewritten, bool_or(executed > 0 AND rebuilds) AS rebuilt
  FROM live WHERE written IS NOT NULL GROUP BY written
)
SELECT name, CAST(coalesce(COLUMNS(['readers', 'regular_readers', 'read_runs', 'write_runs']), 0) AS BIGINT),
  coalesce(COLUMNS(['reserved', 'refreshed', 'without_text', 'rewritten', 'rebuilt']), false)
FROM (FROM reads JOIN derived.read_tables ON id = table_id) FULL JOIN writes USING (name)
