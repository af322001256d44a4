-- Finds which staged jobs repeat each other, and which the store already has.

CREATE TEMP VIEW incoming AS
SELECT
  * REPLACE (
    coalesce(project, getvariable('batch').project) AS project,
    coalesce(location, getvariable('batch').location) AS location,
    CASE WHEN labels IS NULL AND getvariable('batch').labels_known THEN MAP {} ELSE labels END AS labels
  ),
  staged_jobs.project IS NOT NULL AS project_named,
  staged_jobs.location IS NOT NULL OR getvariable('batch').location_known AS location_named,
  staged_jobs.location IS NULL AND getvariable('batch').location_assumed AS location_assumed,
  getvariable('batch').parents_known AS parent_known,
  getvariable('batch').reservations_known AS reservation_known
FROM staged_jobs;

-- Of several versions of a job, a finished one wins, then a fuller one, then the last.
DELETE FROM staged_jobs WHERE seq IN (
  SELECT seq
  FROM incoming
  WHERE id_hash IN (SELECT id_hash FROM staged_jobs GROUP BY ALL HAVING count(*) > 1)
  QUALIFY row_number() OVER (PARTITION BY job_id, project, location ORDER BY done DESC, parent_job_id IS NULL, cache_hit IS NULL, seq DESC) > 1
);

-- A job may be stored under any date. Finding the dates by this one narrow column spares reading the others for all history.
SET VARIABLE stored = (
  SELECT {'first': min(billed_at), 'last': max(billed_at)} FROM jobs
  WHERE billed_at >= getvariable('oldest_concerned') AND id_hash IN (SELECT id_hash FROM staged_jobs)
);

-- Pairs staged jobs with stored ones; merge.sql skips those marked outdated. Where the project or location is in doubt,
-- the time must agree too, within the second that bq truncates it to.
CREATE TEMP TABLE matches AS
SELECT new.seq, min(old.rowid) AS old_row, bool_or(old.done AND NOT new.done) AS outdated
FROM (SELECT rowid, * FROM jobs WHERE billed_at BETWEEN getvariable('stored').first AND getvariable('stored').last) AS old
JOIN incoming AS new USING (id_hash, job_id)
WHERE (old.project IS NOT DISTINCT FROM new.project AND old.location = new.location)
  OR (
    may_be_same_place(old, new)
    AND coalesce(
      abs(date_diff('millisecond', old.created_at, new.created_at)),
      abs(date_diff('millisecond', old.ended_at, new.ended_at)),
      0
    ) < 1000
  )
GROUP BY new.seq;

-- Each staged job merged with its stored version, so that an export with fewer columns erases nothing.
CREATE TEMP VIEW merged AS
WITH kept AS (
  SELECT matches.seq, jobs.*, training, calls_service, NOT reservation_known AND jobs.reservation IS NOT NULL AS inferred
  FROM jobs JOIN matches ON jobs.rowid = matches.old_row JOIN billing_classes USING (billing_class)
)
SELECT
  -- JobColumn lists the columns that are merged in one of the two usual ways.
  <latest>,
  <final>,
  if(old.project_named, old.project, coalesce(new.project, old.project)) AS project,
  if(old.location_named OR new.location_assumed, coalesce(old.location, new.location), new.location) AS location,
  new.project_named OR coalesce(old.project_named, false) AS project_named,
  new.location_named OR coalesce(old.location_named, false) AS location_named,
  new.location_assumed AND coalesce(old.location_assumed, true) AS location_assumed,
  new.seq,
  new.job_id,
  new.id_hash,
  new.parent_known OR coalesce(old.parent_known, false) AS parent_known,
  new.has_children OR coalesce(old.has_children, false) AS has_children,
  coalesce(new.summed_jobs, 1) AS job_count,
  if(new.summed_jobs IS NULL, NULL, 'HOUR') AS summed_by,
  new.done,
  coalesce(new.ended_at, old.ended_at, new.started_at, old.started_at, new.created_at) AS billed_at,
  -- A reservation that we only inferred gives way to what the source says.
  coalesce(new.reservation, if(old.inferred, NULL, old.reservation)) AS reservation,
  new.reservation_known OR new.reservation IS NOT NULL
    OR coalesce(old.reservation_known, old.parent_known OR old.reservation IS NOT NULL, false) AS reservation_known,
  coalesce(new.edition, if(old.inferred, NULL, old.edition)) AS edition,
  -- A statement keeps what it inherited, since its script may be held only in a sum.
  CASE
    WHEN old.parent_job_id IS NOT NULL AND old.labels IS NOT NULL AND new.labels IS NOT NULL THEN map_concat(old.labels, new.labels)
    -- An erased person's job keeps the team that a rule gave it because of their address.
    WHEN map_contains(old.labels, 'querytab-team') AND new.labels IS NOT NULL
      THEN map_concat(new.labels, MAP {'querytab-team': old.labels['querytab-team']})
    ELSE coalesce(new.labels, old.labels)
  END AS labels,
  new.text_id IS NULL AND old.text_id IS NOT NULL AS text_is_old,
  if(text_is_old, old.fingerprint, coalesce(new.fingerprint, old.fingerprint)) AS fingerprint,
  if(text_is_old, old.reach_days, new.reach_days) AS reach_days,
  -- Defining a procedure that would train a model trains none.
  if(coalesce(new.statement_type, old.statement_type, 'SCRIPT') IN ('CREATE_MODEL', 'SCRIPT'), coalesce(new.training, old.training), NULL) AS training,
  coalesce(new.calls_service, old.calls_service, false) AS calls_service,
  if(text_is_old, coalesce(old.tool, new.tool), coalesce(new.tool, old.tool)) AS tool,
  if(text_is_old, coalesce(old.origin, new.origin), coalesce(new.origin, old.origin)) AS origin
FROM incoming AS new
LEFT JOIN kept AS old USING (seq);
