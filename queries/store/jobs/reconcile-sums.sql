-- Keeps each job either whole or in a sum, and never both. A summed job was created and ended in one hour.

CREATE TEMP MACRO held_in_sums(candidates, hours) AS TABLE
WITH timed AS (
  SELECT *, date_trunc('hour', coalesce(created_at, started_at, ended_at)) AS own_hour, project IS NULL OR location_assumed AS in_doubt,
    if(done, date_trunc('second', ended_at), NULL) AS ended_second
  FROM query_table(candidates)
)
SELECT candidate FROM timed AS job
SEMI JOIN query_table(hours) AS summed
  ON summed.hour = job.own_hour AND summed.project = job.project AND summed.location = job.location
  AND coalesce(job.ended_second, job.own_hour) <= summed.last_ended_at
UNION
-- A job that names no project, or whose location is our guess, could be in any of its account's sums of that hour.
SELECT candidate FROM (FROM timed WHERE in_doubt) AS job
SEMI JOIN query_table(hours) AS summed
  ON summed.hour = job.own_hour AND coalesce(summed.project = job.project, true) AND (summed.location = job.location OR job.location_assumed)
  AND (job.user_email IS NULL OR list_has_any(summed.users, [job.user_email, '']))
  AND coalesce(job.ended_second, job.own_hour) <= summed.last_ended_at;

-- An hour that is read again in full loses its old sums.
CREATE TEMP TABLE reread_hours AS
SELECT DISTINCT project, location, date_trunc('hour', coalesce(created_at, ended_at)) AS hour
FROM incoming
WHERE hour >= getvariable('complete').first AND hour < getvariable('complete').last;

CREATE TEMP TABLE superseded AS
SELECT job_row, billed_at
FROM (
  SELECT rowid AS job_row, project, location, billed_at, date_trunc('hour', billed_at) AS hour FROM jobs
  WHERE summed_by = 'HOUR' AND billed_at >= getvariable('complete').first AND billed_at < getvariable('complete').last + INTERVAL 1 HOUR
)
SEMI JOIN reread_hours USING (project, location, hour);

DELETE FROM summed_hours AS old USING reread_hours AS new
WHERE old.project = new.project AND old.location = new.location AND old.hour = new.hour;

-- In any other hour the stored sums stay, and the staged jobs that they hold are skipped.
CREATE TEMP VIEW unmatched AS SELECT seq AS candidate, * FROM incoming ANTI JOIN matches USING (seq);
CREATE TEMP TABLE held AS FROM held_in_sums('unmatched', 'summed_hours');
INSERT INTO matches SELECT candidate, NULL, true FROM held;
INSERT INTO left_out_in_doubt SELECT seq FROM incoming JOIN held ON seq = candidate WHERE project IS NULL OR location_assumed;

-- New sums take the place of the stored jobs that they hold.
CREATE TEMP TABLE new_hours AS
SELECT project, location, date_trunc('hour', ended_at) AS hour, max(ended_at) AS last_ended_at,
  list(DISTINCT coalesce(user_email, '')) AS users
FROM incoming WHERE summed_jobs IS NOT NULL GROUP BY ALL;

CREATE TEMP VIEW not_sent_whole AS
SELECT jobs.rowid AS candidate, jobs.* FROM jobs ANTI JOIN matches ON jobs.rowid = old_row
WHERE summed_by IS NULL AND billed_at >= getvariable('complete').first AND billed_at < getvariable('complete').last + INTERVAL 3 DAY;

INSERT INTO superseded
SELECT candidate, billed_at FROM not_sent_whole WHERE candidate IN (FROM held_in_sums('not_sent_whole', 'new_hours'));

INSERT INTO summed_hours FROM new_hours;

-- Scripts add nothing to their statements. Their sums came only to mark the hour.
DELETE FROM staged_jobs WHERE summed_jobs IS NOT NULL AND has_children;
