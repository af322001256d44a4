-- A finding's id ends with a hash of the key of its work.
CREATE TEMP TABLE renamed_findings AS
SELECT DISTINCT ON (id) id AS former, left(id, -10) || left(sha256(present), 10) AS present
FROM (SELECT id FROM findings UNION SELECT finding_id FROM fixes)
JOIN renamed_work ON right(id, 10) = left(sha256(former), 10);

UPDATE findings SET id = present FROM renamed_findings WHERE id = former;
UPDATE fixes SET finding_id = present FROM renamed_findings WHERE finding_id = former;

-- Where several are now one, a dismissal outlasts a snooze, and a fix that the user marked outranks one that was noticed.
UPDATE findings SET first_found_at = whole.first_at, last_found_at = whole.last_at
FROM (SELECT id, min(first_found_at) AS first_at, max(last_found_at) AS last_at FROM findings GROUP BY id HAVING count(*) > 1) AS whole
WHERE findings.id = whole.id;

DELETE FROM findings WHERE rowid IN (
  SELECT rowid FROM findings
  QUALIFY row_number() OVER (
    PARTITION BY id ORDER BY mark IS NOT DISTINCT FROM 'DISMISSED' DESC, snoozed_until DESC NULLS LAST, promised_at DESC
  ) > 1
);

DELETE FROM fixes WHERE rowid IN (
  SELECT rowid FROM fixes WHERE undone_on IS NULL QUALIFY row_number() OVER (PARTITION BY finding_id ORDER BY noticed, fixed_on) > 1
);

UPDATE mutes SET subject = lower(subject) WHERE lower(subject) IN (SELECT former FROM renamed_work);

-- An alert's keys are a list, so they are rewritten as lines of text.
CREATE TEMP TABLE alert_keys AS SELECT rowid AS rowid, id, array_to_string(keys, chr(10)) AS lines FROM alerts WHERE len(keys) > 0;
