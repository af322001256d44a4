-- The reads of some tables, with those of every wildcard that matches them.
WITH wanted AS (SELECT unnest(:names) AS name),
spellings AS (
  SELECT name, name AS spelling FROM wanted
  UNION ALL
  SELECT name, wildcard FROM wanted
  JOIN wildcard_reads ON dataset_name = regexp_replace(name, '[.][^.]*$', '') AND starts_with(name, wildcard[:-2])
)
SELECT table_reads.* REPLACE (name AS table_name, lpad(lower(hex(fingerprint)), 16, '0') AS fingerprint)
FROM table_reads JOIN spellings ON spelling = table_reads.table_name
