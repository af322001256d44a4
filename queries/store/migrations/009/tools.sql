-- Gives stored jobs the tool and origin that their marks would get today, where they had none or a vaguer one.

CREATE TEMP TABLE retooled AS
WITH marked AS (
  SELECT jobs.rowid AS job_row, job_id, parent_job_id, project, job_type, destination, tables_read, fingerprint, labels,
    jobs.tool AS old_tool, jobs.origin AS old_origin, reread.tool AS text_tool, reread.origin AS text_origin,
    CASE
      WHEN contains(job_id, 'materialized_view_refresh_') THEN 'Materialized view refresh'
      WHEN contains(job_id, 'cdc_background') THEN 'Change data capture merge'
      WHEN contains(job_id, 'search_index') THEN 'Index upkeep'
      WHEN contains(job_id, 'metadata_cache_refresh') THEN 'Metadata cache refresh'
      WHEN contains(job_id, 'fine_grained_mutation_garbage_collection') THEN 'Fine-grained DML cleanup'
    END AS background,
    -- Daily totals hold "(many)" for a label of many values.
    list_transform(['database', 'schema', 'name'],
      lambda part: nullif(nullif(labels['dataform_workflow_execution_action_id_' || part], ''), '(many)')) AS action
  FROM jobs LEFT JOIN reread ON reread.old_id = jobs.text_id
)
SELECT job_row, job_id, project, job_type, destination, tables_read, fingerprint, old_tool, old_origin,
  coalesce(old_tool, text_tool, if(action[3] IS NULL, NULL, 'Dataform'), background) AS tool,
  CASE
    WHEN tool = 'Dataform' AND action[3] IS NOT NULL THEN 'Dataform: ' || concat_ws('.', action[1], action[2], action[3])
    WHEN tool IN ('dbt', 'Hex') AND contains(old_origin, '@') THEN NULL
    WHEN old_origin IS NOT NULL THEN old_origin
    WHEN tool = text_tool THEN text_origin
    WHEN tool IN (background, 'Materialized view refresh') THEN tool || ': ' || destination
  END AS origin
FROM marked
WHERE tool IS DISTINCT FROM old_tool OR origin IS DISTINCT FROM old_origin;

UPDATE jobs SET tool = retooled.tool, origin = retooled.origin FROM retooled WHERE jobs.rowid = job_row;

-- A script's statements lack its comments.
UPDATE jobs SET tool = script.tool, origin = script.origin
FROM retooled AS script
WHERE jobs.parent_job_id = script.job_id AND jobs.project IS NOT DISTINCT FROM script.project
  AND jobs.origin IS NOT DISTINCT FROM script.old_origin AND coalesce(jobs.tool, script.tool) = script.tool;

-- The name alone still finds every action of that name.
INSERT INTO former_keys
WITH longer AS (SELECT DISTINCT old_origin, origin FROM retooled WHERE tool = 'Dataform' AND old_origin IS NOT NULL)
SELECT 'origin', old_origin, origin FROM longer
UNION
SELECT 'origin', origin, origin FROM jobs WHERE origin IN (SELECT old_origin FROM longer);

-- The keys that findings and their meters know work by. That of jobs without text begins with their tool.
CREATE TEMP TABLE renamed_work AS
SELECT DISTINCT 'null ' || rest AS former, tool || ' ' || rest AS present
FROM (
  SELECT tool, concat_ws(' ', coalesce(job_type, 'null'), coalesce(destination, 'null'),
    if(tables_read IS NULL, 'null', '[' || coalesce(array_to_string(tables_read, ', '), '') || ']')) AS rest
  FROM retooled WHERE old_tool IS NULL AND fingerprint IS NULL
);

DROP TABLE retooled;
