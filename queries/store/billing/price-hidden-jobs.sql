-- Gives each job whose bytes billed are hidden the bytes that the billing export charges it for.

SET VARIABLE charged = (
  SELECT {'first': min(day) - INTERVAL 1 DAY, 'until': max(day) + INTERVAL 3 DAY}
  FROM invoice_jobs WHERE id_hash IN (SELECT id_hash FROM staged_jobs)
);

-- The days allow for the zone, and for a job that ran past midnight.
CREATE TEMP TABLE named_jobs AS
SELECT job.*, charge.bytes, count(*) OVER (PARTITION BY charge.rowid) AS candidates
FROM invoice_jobs AS charge
JOIN on_demand_jobs AS job USING (id_hash, job_id, project)
WHERE id_hash IN (SELECT id_hash FROM staged_jobs)
  AND job.billed_at >= getvariable('charged').first AND job.billed_at < getvariable('charged').until
  AND coalesce(charge.location = job.location, true)
  AND charge.day BETWEEN CAST(job.billed_at AS DATE) - 2 AND CAST(job.billed_at AS DATE) + 1;

-- A charge that could be for either of two jobs prices neither.
CREATE TEMP TABLE priced_jobs AS
SELECT job_row, project, location, job_id, billed_at, billing_class, CAST(sum(bytes) AS BIGINT) AS bytes
FROM named_jobs AS job
WHERE bytes_billed IS NULL OR EXISTS (
  FROM invoiced_bytes AS given
  WHERE given.job_id = job.job_id AND given.project = job.project AND given.location = job.location AND given.bytes = job.bytes_billed
)
GROUP BY job_row, project, location, job_id, billed_at, billing_class, bytes_billed
HAVING max(candidates) = 1 AND sum(bytes) >= 0 AND sum(bytes) IS DISTINCT FROM bytes_billed;

CREATE TEMP TABLE priced_classes AS
SELECT DISTINCT class.* REPLACE (job.bytes > 0 AS any_bytes)
FROM priced_jobs AS job JOIN billing_classes AS class USING (billing_class);

INSERT INTO billing_classes
SELECT (SELECT count(*) FROM billing_classes) + row_number() OVER (), *
FROM (
  SELECT * EXCLUDE (billing_class) FROM priced_classes
  EXCEPT
  SELECT * EXCLUDE (billing_class) FROM billing_classes
);

UPDATE jobs
SET bytes_billed = job.bytes, billing_class = new.billing_class
FROM priced_jobs AS job
JOIN priced_classes AS old ON old.billing_class = job.billing_class AND old.any_bytes = (job.bytes > 0)
JOIN billing_classes AS new
  ON new.location = old.location
  AND new.job_type IS NOT DISTINCT FROM old.job_type
  AND new.statement_type IS NOT DISTINCT FROM old.statement_type
  AND new.reservation IS NOT DISTINCT FROM old.reservation
  AND new.edition IS NOT DISTINCT FROM old.edition
  AND new.error_reason IS NOT DISTINCT FROM old.error_reason
  AND new.cache_hit IS NOT DISTINCT FROM old.cache_hit
  AND new.any_bytes = old.any_bytes
  AND new.any_slots IS NOT DISTINCT FROM old.any_slots
  AND new.training IS NOT DISTINCT FROM old.training
  AND new.calls_service = old.calls_service
WHERE jobs.rowid = job.job_row;

DELETE FROM invoiced_bytes WHERE (project, location, job_id) IN (SELECT (project, location, job_id) FROM priced_jobs);
INSERT INTO invoiced_bytes SELECT project, location, job_id, bytes FROM priced_jobs;
INSERT INTO changed SELECT DISTINCT date_trunc('hour', billed_at) FROM priced_jobs;
