-- Replaces an address by its alias, in upper or lower case, except where it is part of a longer address.
CREATE OR REPLACE TEMP MACRO names_person(text) AS regexp_matches(text, getvariable('person').pattern, 'i');
CREATE OR REPLACE TEMP MACRO without_person(text) AS regexp_replace(text, getvariable('person').pattern, '\1' || getvariable('person').alias || '\2', 'gi');

-- A job keeps the team and tool that a rule gave it because of the address.
UPDATE <jobs> AS jobs
SET tool = coalesce(kept_owners.tool, jobs.tool),
  labels = if(team IS NULL, jobs.labels, map_concat(coalesce(jobs.labels, MAP {}), MAP {getvariable('person').label: team}))
FROM kept_owners
WHERE user_email = getvariable('person').address
  AND jobs.project IS NOT DISTINCT FROM kept_owners.project AND CAST(to_json(jobs.labels) AS VARCHAR) IS NOT DISTINCT FROM kept_owners.labels;

UPDATE <jobs> SET user_email = getvariable('person').alias WHERE user_email = getvariable('person').address;
UPDATE <jobs> SET error_message = without_person(error_message) WHERE names_person(error_message);
UPDATE <jobs> SET origin = without_person(origin) WHERE names_person(origin);
UPDATE <jobs> SET labels = map_from_entries(list_transform(map_entries(labels), lambda label: {'key': label.key, 'value': without_person(label.value)}))
WHERE names_person(array_to_string(map_values(labels), ' '));
UPDATE plain_texts SET text = without_person(text), changed = true WHERE names_person(text);
