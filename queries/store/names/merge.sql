-- A label cuts a node's id short, so several nodes may share an alias, which then names none of them.
DELETE FROM staged_descriptions
WHERE authority = 'ALIAS' AND workload IN (SELECT workload FROM staged_descriptions GROUP BY workload HAVING count(*) > 1);

DELETE FROM workload_descriptions AS stored USING (SELECT source, workload, max(as_of) AS as_of FROM staged_descriptions GROUP BY ALL) AS staged
WHERE stored.source = staged.source AND stored.workload = staged.workload AND stored.as_of <= staged.as_of;

-- Several exposures may lead to one dashboard, and each stays.
INSERT INTO workload_descriptions
SELECT DISTINCT ON (workload, if(authority = 'EXPOSURE', name, '')) * REPLACE (from_json(parents, '["VARCHAR"]') AS parents)
FROM staged_descriptions ANTI JOIN workload_descriptions USING (source, workload)
ORDER BY workload, as_of DESC, name;

-- An export with fewer columns takes nothing away: a key made of a title, in quotes, does not replace one made of an id.
CREATE OR REPLACE TEMP TABLE merged_history AS
SELECT slug, stored.workload AS former_workload, coalesce(staged.person, stored.person) AS person,
  if(staged.workload LIKE '%"', coalesce(stored.workload, staged.workload), coalesce(staged.workload, stored.workload)) AS workload
FROM (SELECT slug, max(workload) AS workload, max(person) AS person FROM staged_history GROUP BY slug) AS staged
LEFT JOIN looker_history AS stored USING (slug)
WHERE stored.slug IS NULL OR (staged.workload, staged.person) IS DISTINCT FROM (stored.workload, stored.person);

DELETE FROM looker_history WHERE slug IN (SELECT slug FROM merged_history);
INSERT INTO looker_history SELECT slug, workload, person FROM merged_history;
