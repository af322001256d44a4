-- Replaces some days' jobs by one row for each day and combination of dimensions; JobColumn lists the keys and sums.
-- A row lies within one day of the configured zone, of Google's invoice and of UTC. The capacity bill is shared by the
-- hour, so jobs in a reservation keep their hour, or a row of their own if they ran through several.
CREATE OR REPLACE TEMP TABLE rolled AS
SELECT rowid AS job_row, * FROM jobs
WHERE billed_at >= getvariable('roll').first AND billed_at < getvariable('roll').last AND done AND summed_by IS DISTINCT FROM 'DAY';

-- The jobs that stay, of runs that go on after these days. A script's statements keep what they took from its others.
CREATE OR REPLACE TEMP TABLE unfinished AS
SELECT job_context.*, coalesce(origin, subject_table) AS subject, parent_job_id FROM job_context JOIN jobs ON jobs.rowid = job_row
WHERE billed_at >= getvariable('roll').last AND run IN (SELECT run FROM job_context SEMI JOIN rolled USING (job_row));

UPDATE jobs SET kept_table = subject_table, kept_fingerprint = subject_fingerprint, kept_environment = environment
FROM unfinished WHERE jobs.rowid = job_row AND unfinished.parent_job_id IS NOT NULL;

INSERT INTO jobs BY NAME
WITH timed AS (
  SELECT *, date_trunc('hour', billed_at) + to_minutes(minute(billed_at) // 15 * 15) AS quarter_at,
    coalesce(started_at, created_at, billed_at) AS began_at, coalesce(reservation, 'default-pipeline') != 'default-pipeline' AS reserved
  FROM rolled JOIN job_context USING (job_row)
),
-- A run counts in the total of its last job, so that the totals' runs add up.
counted AS (
  SELECT *, CASE
    WHEN run IS NOT NULL AND (run, coalesce(origin, subject_table)) IN (SELECT (run, subject) FROM unfinished) THEN 0
    WHEN run IS NOT NULL THEN CAST(row_number() OVER (PARTITION BY run, coalesce(origin, subject_table) ORDER BY billed_at DESC, job_id) = 1 AS BIGINT)
    WHEN task IS NOT NULL THEN CAST(task = mode(task) OVER (PARTITION BY origin) AS BIGINT)
    ELSE runs
  END AS own_runs
  FROM timed
),
days AS (
  SELECT quarter_at, CAST(timezone(getvariable('roll').zone, timezone('UTC', quarter_at)) AS DATE) AS own_day,
    CAST(timezone('America/Los_Angeles', timezone('UTC', quarter_at)) AS DATE) AS invoice_day
  FROM (SELECT DISTINCT quarter_at FROM timed)
),
sums AS (
  SELECT <keys>, project_named, location_named, location_assumed, billing_class,
    dashboard AS kept_dashboard, environment AS kept_environment,
    if(parent_job_id IS NULL, NULL, subject_table) AS kept_table, if(parent_job_id IS NULL, NULL, subject_fingerprint) AS kept_fingerprint,
    map_from_entries(list_transform(
      map_entries(labels), lambda label: {'key': label.key, 'value': if(list_contains(getvariable('roll').labels, label.key), '(many)', label.value)}
    )) AS labels,
    {
      'own': own_day, 'invoice': invoice_day, 'utc': CAST(billed_at AS DATE), 'text': text_id IS NULL,
      'runs': own_runs IS NULL,
      'hour': if(reserved, date_trunc('hour', billed_at), NULL),
      'job': if(reserved AND date_trunc('hour', began_at) != date_trunc('hour', billed_at), job_row, NULL)
    } AS bucket,
    sum(job_count) AS job_count, sum(own_runs) AS kept_runs, <sums>,
    min(began_at) AS started_at, max(billed_at) AS billed_at, min(text_id) AS text_id,
    bool_and(coalesce(reservation_known, parent_known)) AS reservation_known
  FROM counted JOIN days USING (quarter_at)
  GROUP BY ALL
)
SELECT * EXCLUDE (bucket), billed_at AS ended_at, 'rollup_' || uuid() AS job_id, 'DAY' AS summed_by, 0 AS id_hash,
  true AS parent_known, false AS has_children, true AS done
FROM sums;

INSERT INTO rolled_up_jobs SELECT id_hash, if(project_named, project, NULL), billed_at FROM rolled WHERE summed_by IS NULL ORDER BY billed_at;
INSERT INTO rolled_up_scripts
SELECT parent_job_id, if(project_named, project, NULL), max(billed_at), true FROM rolled WHERE parent_job_id IS NOT NULL GROUP BY ALL
UNION ALL
SELECT job_id, if(project_named, project, NULL), billed_at, false FROM rolled WHERE statement_type = 'SCRIPT' AND NOT has_children;
INSERT INTO rolled_up_spans SELECT min(billed_at), max(billed_at), getvariable('roll').zone FROM rolled;
DELETE FROM jobs WHERE rowid IN (SELECT job_row FROM rolled);
