-- Replaces an address by its alias, in upper or lower case, except where it is part of a longer address.
CREATE OR REPLACE TEMP MACRO names_person(text) AS regexp_matches(text, getvariable('person').pattern, 'i');
CREATE OR REPLACE TEMP MACRO replaced_once(text) AS regexp_replace(text, getvariable('person').pattern, '\1' || getvariable('person').alias || '\2', 'gi');
-- A match takes the character after it, so one pass misses an address that follows the last after one separator.
CREATE OR REPLACE TEMP MACRO without_person(text) AS replaced_once(replaced_once(text));

-- A job keeps the team and tool that a rule gave it because of the address.
UPDATE <jobs> AS jobs
SET tool = coalesce(kept_owners.tool, jobs.tool),
  labels = if(team IS NULL, jobs.labels, map_concat(coalesce(jobs.labels, MAP {}), MAP {getvariable('person').label: team}))
FROM kept_owners
WHERE user_email = getvariable('person').address
  AND jobs.project IS NOT DISTINCT FROM kept_owners.project AND CAST(to_json(jobs.labels) AS VARCHAR) IS NOT DISTINCT FROM kept_owners.labels;

UPDATE <jobs> SET user_email = getvariable('person').alias WHERE user_email = getvariable('person').address;
UPDATE plain_texts SET text = without_person(text), changed = true WHERE names_person(text);
