-- A dropped table has no logical cost, but its physical bytes are billed until they age out.
CREATE OR REPLACE TEMP VIEW billable_tables AS
SELECT * REPLACE (if(deleted, 0, active_logical) AS active_logical, if(deleted, 0, long_term_logical) AS long_term_logical),
  coalesce(table_type IN ('CLONE', 'SNAPSHOT'), false) AS is_copy
FROM table_storage
WHERE table_type IS DISTINCT FROM 'EXTERNAL'
  -- A table imported without its project is not counted again beside its copy that has one.
  AND (project IS NOT NULL OR (dataset, table_name) NOT IN (
    SELECT (dataset, table_name) FROM table_storage WHERE project IS NOT NULL AND EXISTS (FROM storage_snapshots WHERE project IS NULL)
  ));

-- A sum with an unknown part is unknown.
CREATE OR REPLACE TEMP MACRO known_sum(bytes) AS if(count(bytes) = count(*), sum(bytes)::BIGINT, NULL);
