-- The accounts, origins and tables of some work, numbered as in WorkHistory.Traits. Of each, only the most used.
WITH runs AS MATERIALIZED (SELECT entry, <work> AS work, "user", origin, written_table FROM <rows>),
traits AS (
  SELECT work, 0 AS trait, "user" AS value FROM runs
  UNION ALL SELECT work, 1, origin FROM runs
  UNION ALL SELECT work, 2, name FROM runs JOIN derived.table_usage USING (entry) JOIN derived.read_tables ON id = table_id
  UNION ALL SELECT work, 3, split_part(written_table, '$', 1) FROM runs
)
SELECT work, CAST(trait AS BIGINT), value
FROM (SELECT *, count(*) AS uses FROM traits WHERE value IS NOT NULL GROUP BY ALL)
QUALIFY row_number() OVER (PARTITION BY work, trait ORDER BY uses DESC, value) <= 200
