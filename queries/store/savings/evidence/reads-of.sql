-- The reads of some tables, with those of every wildcard that matches them.
WITH wanted AS (SELECT unnest(:names) AS name),
spellings AS (
  SELECT name, name AS spelling FROM wanted
  UNION ALL
  SELECT name, wildcard FROM wanted
  JOIN wildcard_reads ON dataset_name = regexp_replace(name, '[.][^.]*$', '') AND starts_with(name, wildcard[:-2])
),
reads AS (
  SELECT table_reads.* REPLACE (name AS table_name),
    runs = 1 AND row_number() OVER (PARTITION BY name, runs = 1 ORDER BY last DESC, fingerprint) > 1000 AS merged
  FROM table_reads JOIN spellings ON spelling = table_reads.table_name
)
SELECT * REPLACE (lpad(lower(hex(fingerprint)), 16, '0') AS fingerprint) FROM reads WHERE NOT merged
UNION ALL BY NAME
-- A table may have any number of queries that ran once. The older ones count as one reader of which little is known.
SELECT table_name, destination, max(last) AS last, false AS over_weeks, false AS fixed_start FROM reads WHERE merged GROUP BY ALL
