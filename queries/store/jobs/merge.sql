DELETE FROM staged_jobs WHERE seq IN (SELECT seq FROM matches WHERE outdated);
DELETE FROM matches WHERE outdated;

-- A text that BigQuery refused has its names masked, so it is the sample only until an accepted text arrives.
DELETE FROM query_shapes WHERE names_masked AND fingerprint IN (SELECT fingerprint FROM staged_shapes WHERE NOT names_masked);
INSERT INTO query_shapes
SELECT DISTINCT ON (fingerprint) * FROM staged_shapes ANTI JOIN query_shapes USING (fingerprint) ORDER BY fingerprint, names_masked;

INSERT INTO billing_classes
SELECT (SELECT count(*) FROM billing_classes) + row_number() OVER (), *
FROM (
  SELECT location, job_type, statement_type, reservation, edition, error_reason, cache_hit, bytes_billed > 0, slot_ms > 0,
    training, calls_service
  FROM merged
  EXCEPT
  SELECT * EXCLUDE (billing_class) FROM billing_classes
);

INSERT INTO jobs BY NAME
SELECT job.* EXCLUDE (text_is_old, training, calls_service), class.billing_class
FROM merged AS job
LEFT JOIN billing_classes AS class
  ON class.location = job.location
  AND class.job_type IS NOT DISTINCT FROM job.job_type
  AND class.statement_type IS NOT DISTINCT FROM job.statement_type
  AND class.reservation IS NOT DISTINCT FROM job.reservation
  AND class.edition IS NOT DISTINCT FROM job.edition
  AND class.error_reason IS NOT DISTINCT FROM job.error_reason
  AND class.cache_hit IS NOT DISTINCT FROM job.cache_hit
  AND class.any_bytes IS NOT DISTINCT FROM (job.bytes_billed > 0)
  AND class.any_slots IS NOT DISTINCT FROM (job.slot_ms > 0)
  AND class.training IS NOT DISTINCT FROM job.training
  AND class.calls_service = job.calls_service;

-- The times of the jobs that this batch changes, so that cached costs of those days are computed again.
CREATE TEMP TABLE changed AS
SELECT DISTINCT date_trunc('day', billed_at) AS billed_at FROM merged
UNION
SELECT date_trunc('day', billed_at) FROM jobs WHERE rowid IN (SELECT old_row FROM matches);

DELETE FROM jobs WHERE rowid IN (SELECT old_row FROM matches);

-- A range under a guessed project or location is deleted once its jobs have moved to the real one.
DELETE FROM spans
WHERE reach IN ('EXPORT', 'SPARSE_EXPORT', 'WHOLE_EXPORT')
  AND EXISTS (FROM matches)
  AND (project, location) NOT IN (SELECT DISTINCT (project, location) FROM jobs);
