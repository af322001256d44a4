-- The file's own models or scheduled queries, and whether any stored job is theirs. A dbt job may show only a label or a table.
WITH ran AS (
  SELECT DISTINCT coalesce(origin, if(tool = 'dbt', 'table: ' || destination, NULL)) AS workload FROM jobs
),
nodes AS (
  SELECT if(authority = 'ALIAS', 'dbt: ' || (facts ->> 'node'), workload) AS workload FROM staged_descriptions SEMI JOIN ran USING (workload)
)
SELECT coalesce(name, workload) AS name, workload IN (FROM nodes) AS found
FROM staged_descriptions
WHERE authority = 'TOOL' AND (workload LIKE 'dbt: model.%' OR workload NOT LIKE 'dbt: %') AND (facts ->> 'materialized') IS DISTINCT FROM 'ephemeral'
