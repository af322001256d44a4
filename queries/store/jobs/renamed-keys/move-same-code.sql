-- Stored runs that prove to be of another query than the one that claimed their fingerprint.
UPDATE jobs SET fingerprint = moved.fingerprint
FROM (
  SELECT job_row, coalesce(aliases.stored, same_code.fingerprint) AS fingerprint FROM same_code LEFT JOIN aliases ON alias = same_code.fingerprint
) AS moved
WHERE jobs.rowid = job_row AND jobs.fingerprint != moved.fingerprint
