-- Puts the new texts, messages and fingerprints in place of the old.

INSERT INTO properties
SELECT 'holds-removed-text', 'true' WHERE EXISTS (FROM query_texts) OR EXISTS (FROM old_failures);

UPDATE jobs SET error_message = masked.message
FROM (SELECT DISTINCT error_message, message FROM old_failures JOIN new_failures ON failure_row = old_failures.rowid) AS masked
WHERE jobs.error_message = masked.error_message AND masked.message IS DISTINCT FROM masked.error_message;

-- One masked text can belong to several fingerprints, so they go by pairs.
CREATE TEMP TABLE moves AS
SELECT old.fingerprint AS old_fingerprint, if(form IN (SELECT form FROM reread WHERE changed), form, old.fingerprint) AS fingerprint,
  runs, is_sample, reread.*
FROM (
  SELECT fingerprint, text_id, sum(runs) AS runs, bool_or(is_sample) AS is_sample
  FROM (
    SELECT fingerprint, text_id, job_count AS runs, false AS is_sample FROM jobs WHERE text_id IS NOT NULL
    UNION ALL SELECT fingerprint, sample_text_id, 0, true FROM query_shapes
    UNION ALL SELECT fingerprint, text_id, 0, false FROM query_texts
  )
  GROUP BY ALL
) AS old
JOIN reread ON reread.old_id = old.text_id;

-- Where a query has split, what was said of it goes to the part that ran most.
CREATE TEMP TABLE successors AS
SELECT DISTINCT ON (old_fingerprint) old_fingerprint, fingerprint
FROM (SELECT old_fingerprint, fingerprint, sum(runs) AS runs FROM moves GROUP BY ALL)
ORDER BY old_fingerprint, runs DESC, fingerprint;
DELETE FROM successors WHERE fingerprint = old_fingerprint;

INSERT INTO former_keys
SELECT DISTINCT 'fingerprint', lpad(lower(hex(old_fingerprint)), 16, '0'), lpad(lower(hex(fingerprint)), 16, '0')
FROM moves WHERE old_fingerprint IN (SELECT old_fingerprint FROM moves WHERE fingerprint != old_fingerprint);

INSERT INTO renamed_work SELECT lpad(lower(hex(old_fingerprint)), 16, '0'), lpad(lower(hex(fingerprint)), 16, '0') FROM successors;

INSERT INTO inexact_queries
SELECT fingerprint, bool_or(changed), false FROM moves WHERE lost_sql OR (changed AND lost_ordinals) GROUP BY fingerprint;

UPDATE jobs SET fingerprint = successors.fingerprint FROM successors WHERE jobs.fingerprint = old_fingerprint AND jobs.text_id IS NULL;
UPDATE jobs SET fingerprint = moves.fingerprint, text_id = moves.text_id
FROM moves
WHERE jobs.fingerprint = old_fingerprint AND jobs.text_id = old_id AND (moves.fingerprint != old_fingerprint OR moves.text_id != old_id);

-- Names that may hold data, which findings and messages have copied.
CREATE TEMP TABLE renamed_names AS
SELECT former, min(present) AS present
FROM (
  SELECT unnest([shapes.name, shapes.cache_culprit]) AS former, unnest([moves.name, coalesce(moves.cache_culprit, 'Its text')]) AS present
  FROM query_shapes AS shapes JOIN moves ON old_fingerprint = shapes.fingerprint AND old_id = sample_text_id
  WHERE moves.names_masked OR mistyped
)
WHERE former NOT IN (SELECT name FROM reread UNION SELECT cache_culprit FROM reread WHERE cache_culprit IS NOT NULL)
GROUP BY former;

DELETE FROM query_shapes;
INSERT INTO query_shapes BY NAME
SELECT DISTINCT ON (fingerprint) fingerprint, name, text_id AS sample_text_id, cache_blocker, cache_culprit, names_masked
FROM moves ORDER BY fingerprint, names_masked, is_sample DESC, text_id;

DELETE FROM new_texts WHERE rowid NOT IN (SELECT min(rowid) FROM new_texts GROUP BY text_id);
UPDATE new_texts SET fingerprint = present.fingerprint
FROM (SELECT text_id, arg_max(fingerprint, runs) AS fingerprint FROM moves GROUP BY text_id) AS present
WHERE new_texts.text_id = present.text_id;
DROP TABLE query_texts;
ALTER TABLE new_texts RENAME TO query_texts;

DROP TABLE moves;
DROP TABLE successors;
