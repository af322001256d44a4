-- Finds which staged jobs repeat each other, and which the store already has.

CREATE TEMP VIEW incoming AS
SELECT
  * EXCLUDE (created_us, started_us, ended_us) REPLACE (
    coalesce(project, getvariable('batch').project) AS project,
    coalesce(location, getvariable('batch').location) AS location,
    CASE WHEN labels IS NULL AND getvariable('batch').labels_known THEN MAP {} ELSE labels END AS labels
  ),
  staged_jobs.project IS NOT NULL AS project_named,
  staged_jobs.location IS NOT NULL OR getvariable('batch').location_known AS location_named,
  staged_jobs.location IS NULL AND getvariable('batch').location_assumed AS location_assumed,
  getvariable('batch').parents_known AS parent_known,
  getvariable('batch').reservations_known AS reservation_known,
  make_timestamp(created_us) AS created_at,
  make_timestamp(started_us) AS started_at,
  make_timestamp(ended_us) AS ended_at
FROM staged_jobs;

-- Of several versions of a job, a finished one wins, then a fuller one, then the last.
DELETE FROM staged_jobs WHERE seq IN (
  SELECT seq
  FROM incoming
  WHERE id_hash IN (SELECT id_hash FROM staged_jobs GROUP BY ALL HAVING count(*) > 1)
  QUALIFY row_number() OVER (PARTITION BY job_id, project, location ORDER BY done DESC, parent_job_id IS NULL, cache_hit IS NULL, seq DESC) > 1
);

-- Where the place is in doubt, the time must agree too; bq drops fractions of a second.
CREATE TEMP TABLE matches AS
SELECT new.seq, min(old.rowid) AS old_row, bool_or(old.done AND NOT new.done) AS outdated
FROM (SELECT rowid, * FROM jobs WHERE billed_at >= getvariable('oldest_concerned')) AS old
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

-- Each staged job with what the store knows of it: a thinner export never erases a fact.
CREATE TEMP VIEW merged AS
WITH kept AS (
  SELECT matches.seq, jobs.*, training, calls_service, NOT reservation_known AND jobs.reservation IS NOT NULL AS inferred
  FROM jobs JOIN matches ON jobs.rowid = matches.old_row JOIN billing_classes USING (billing_class)
)
SELECT
  if(old.project_named, old.project, coalesce(new.project, old.project)) AS project,
  if(old.location_named OR new.location_assumed, coalesce(old.location, new.location), new.location) AS location,
  new.project_named OR coalesce(old.project_named, false) AS project_named,
  new.location_named OR coalesce(old.location_named, false) AS location_named,
  new.location_assumed AND coalesce(old.location_assumed, true) AS location_assumed,
  new.job_id,
  new.id_hash,
  coalesce(new.parent_job_id, old.parent_job_id) AS parent_job_id,
  new.parent_known OR coalesce(old.parent_known, false) AS parent_known,
  new.has_children OR coalesce(old.has_children, false) AS has_children,
  coalesce(new.summed_jobs, 1) AS job_count,
  if(new.summed_jobs IS NULL, NULL, 'HOUR') AS summed_by,
  new.done,
  coalesce(new.created_at, old.created_at) AS created_at,
  coalesce(new.started_at, old.started_at) AS started_at,
  coalesce(new.ended_at, old.ended_at) AS ended_at,
  coalesce(new.ended_at, old.ended_at, new.started_at, old.started_at, new.created_at) AS billed_at,
  coalesce(new.user_email, old.user_email) AS user_email,
  coalesce(new.job_type, old.job_type) AS job_type,
  coalesce(new.statement_type, old.statement_type) AS statement_type,
  -- The counters of a job that was still running say nothing of how it ended.
  coalesce(new.cache_hit, if(old.done, old.cache_hit, NULL)) AS cache_hit,
  coalesce(new.bytes_billed, if(old.done, old.bytes_billed, NULL)) AS bytes_billed,
  coalesce(new.bytes_processed, if(old.done, old.bytes_processed, NULL)) AS bytes_processed,
  coalesce(new.slot_ms, if(old.done, old.slot_ms, NULL)) AS slot_ms,
  -- A reservation that we only inferred gives way to what the source says.
  coalesce(new.reservation, if(old.inferred, NULL, old.reservation)) AS reservation,
  new.reservation_known OR new.reservation IS NOT NULL
    OR coalesce(old.reservation_known, old.parent_known OR old.reservation IS NOT NULL, false) AS reservation_known,
  coalesce(new.edition, if(old.inferred, NULL, old.edition)) AS edition,
  coalesce(new.error_reason, old.error_reason) AS error_reason,
  coalesce(new.error_message, old.error_message) AS error_message,
  -- A statement keeps what it inherited, since its script may be held only in a sum.
  CASE
    WHEN old.parent_job_id IS NOT NULL AND old.labels IS NOT NULL AND new.labels IS NOT NULL THEN map_concat(old.labels, new.labels)
    -- A forgotten person's job keeps the team that went by their address.
    WHEN map_contains(old.labels, 'querytab-team') AND new.labels IS NOT NULL
      THEN map_concat(new.labels, MAP {'querytab-team': old.labels['querytab-team']})
    ELSE coalesce(new.labels, old.labels)
  END AS labels,
  coalesce(new.tables_read, old.tables_read) AS tables_read,
  coalesce(new.destination, old.destination) AS destination,
  coalesce(new.google_hash, old.google_hash) AS google_hash,
  new.text_id IS NULL AND old.text_id IS NOT NULL AS text_is_old,
  if(text_is_old, old.fingerprint, coalesce(new.fingerprint, old.fingerprint)) AS fingerprint,
  coalesce(new.exact_hash, old.exact_hash) AS exact_hash,
  coalesce(new.code_hash, old.code_hash) AS code_hash,
  coalesce(new.hour_hash, old.hour_hash) AS hour_hash,
  coalesce(new.text_id, old.text_id) AS text_id,
  if(text_is_old, old.reach_days, new.reach_days) AS reach_days,
  coalesce(new.parameterized, old.parameterized) AS parameterized,
  -- Defining a procedure that would train a model trains none.
  if(coalesce(new.statement_type, old.statement_type, 'SCRIPT') IN ('CREATE_MODEL', 'SCRIPT'), coalesce(new.training, old.training), NULL) AS training,
  coalesce(new.calls_service, old.calls_service, false) AS calls_service,
  if(text_is_old, coalesce(old.tool, new.tool), coalesce(new.tool, old.tool)) AS tool,
  if(text_is_old, coalesce(old.origin, new.origin), coalesce(new.origin, old.origin)) AS origin,
  coalesce(new.scheduler, old.scheduler) AS scheduler
FROM incoming AS new
LEFT JOIN kept AS old USING (seq);
