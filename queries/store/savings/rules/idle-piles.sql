-- The datasets whose idle tables cost the most, and whether any other table there is meant to last.
WITH listed AS (
  FROM idle_tables
  WHERE dataset_name IN (SELECT unnest(:datasets))
  QUALIFY row_number() OVER (PARTITION BY dataset_name ORDER BY cost DESC, name) <= :tables
),
piles AS (
  SELECT dataset_name, list(name ORDER BY cost DESC, name) AS costliest, count(*) OVER () AS piles
  FROM listed
  GROUP BY dataset_name
  HAVING sum(cost) >= :minimum
  ORDER BY sum(cost) DESC, dataset_name
  LIMIT :piles
),
lasting AS (
  SELECT dataset_name
  FROM review_tables AS stored
  JOIN last_reads USING (name)
  LEFT JOIN table_writes AS writes ON writes.table_name = name
  WHERE NOT deleted AND last_read >= :since AND (older_than(stored, :days) OR writes.days > 1)
)
SELECT *, dataset_name IN (FROM lasting) AS any_permanent FROM piles ORDER BY dataset_name
