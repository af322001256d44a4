CREATE OR REPLACE TEMP TABLE wildcard_reads AS
SELECT table_name AS wildcard, regexp_replace(table_name, '[.][^.]*$', '') AS dataset_name, max(last) AS last
FROM table_reads WHERE table_name LIKE '%*' GROUP BY table_name;

-- When each table was last read, by its name or, if it is stored, through a wildcard.
CREATE OR REPLACE TEMP VIEW last_reads AS
SELECT name, max(last) AS last_read
FROM (
  SELECT table_name AS name, last FROM table_reads
  UNION ALL
  SELECT name, last FROM review_tables AS stored
  JOIN wildcard_reads AS reads ON reads.dataset_name = stored.dataset_name AND starts_with(name, wildcard[:-2])
)
GROUP BY name;
