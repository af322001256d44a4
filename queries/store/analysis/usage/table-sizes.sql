-- The newest logical size of each of these tables. A wildcard has the size of all that it matches.
WITH wanted AS (
  SELECT unnest(string_split(:tables, chr(10))) AS name
),
newest AS (
  SELECT project, location, max(day) AS day FROM storage_snapshots GROUP BY ALL
),
sizes AS MATERIALIZED (
  SELECT concat(project, '.', dataset, '.') AS prefix, table_name, active_logical + long_term_logical AS bytes
  FROM table_storage
  SEMI JOIN newest USING (project, location, day)
  WHERE day >= (SELECT min(day) FROM newest) AND bytes IS NOT NULL AND table_type IS DISTINCT FROM 'EXTERNAL'
)
SELECT name, max(bytes) AS bytes FROM wanted JOIN sizes ON name = prefix || table_name GROUP BY name
UNION ALL
SELECT name, CAST(sum(bytes) AS BIGINT)
FROM (FROM wanted WHERE name LIKE '%*')
JOIN sizes ON regexp_extract(name, '^.*[.]') = prefix AND starts_with(prefix || table_name, rtrim(name, '*'))
GROUP BY name
