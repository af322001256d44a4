-- The layouts of some tables. A wildcard of several tables has only their partition column, if they share one.
WITH wanted AS (SELECT DISTINCT unnest(:names) AS name),
wildcards AS (
  SELECT wanted.name, min(layout.name) AS first_table, count(*) = 1 AS whole
  FROM (FROM wanted WHERE name LIKE '%*') AS wanted
  JOIN table_layouts AS layout
    ON regexp_extract(layout.name, '^.*[.]') = regexp_extract(wanted.name, '^.*[.]') AND starts_with(layout.name, wanted.name[:-2])
  GROUP BY ALL
  HAVING count(DISTINCT coalesce(partition_column, '')) = 1
)
-- The columns are joined into text, which is read many times faster than lists are.
SELECT wanted.name, partition_column, if(whole, clustering, []) AS clustering, if(whole, policy_tags, 'UNKNOWN') AS policy_tags,
  if(whole, array_to_string(column_names, chr(31)), '') AS column_names,
  if(whole, array_to_string(column_types, chr(31)), '') AS column_types
FROM (FROM wildcards UNION ALL SELECT name, name, true FROM wanted) AS wanted
JOIN table_layouts AS layout ON layout.name = first_table
