-- Each table that each job read, even if the job then failed.
SELECT jobs.*, table_name, family, wildcard
FROM (SELECT entry, table_id FROM derived.table_usage WHERE <quarters>)
JOIN (SELECT id AS table_id, split_part(name, '$', 1) AS table_name, family, wildcard FROM derived.read_tables) USING (table_id)
JOIN <jobs> AS jobs USING (entry)
