-- What a dbt project's earlier manifests had and this one has not.
DELETE FROM workload_descriptions WHERE source = <source> AND authority = 'EXPOSURE';
UPDATE workload_descriptions SET facts = json_merge_patch(facts, '{"status": "No longer in the manifest"}')
WHERE source = <source> AND workload NOT IN (SELECT workload FROM staged_descriptions);
