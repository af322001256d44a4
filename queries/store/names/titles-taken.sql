-- The titles that Looker's history offered, and whether each is now the stored one.
SELECT format('"{}" (not "{}")', stored.name, title) AS name, stored.name = title AS found
FROM chosen_titles JOIN workload_descriptions AS stored USING (workload) WHERE source = 'Looker'
