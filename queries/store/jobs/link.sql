-- Links scripts to their statements, and jobs without text to a fingerprint. Either side may have arrived first.

CREATE TEMP TABLE scripts AS
SELECT rowid AS script_row, project, location, project_named, location_named, job_id, user_email, created_at, ended_at, billed_at,
  statement_type, labels, tool, origin, scheduler
FROM jobs
WHERE coalesce(statement_type, 'SCRIPT') = 'SCRIPT' AND summed_by IS NULL AND billed_at >= getvariable('oldest_concerned')
  AND (
    job_id IN (
      SELECT parent_job_id FROM staged_jobs WHERE parent_job_id IS NOT NULL
      UNION
      SELECT job_id FROM staged_jobs WHERE coalesce(statement_type, 'SCRIPT') = 'SCRIPT'
    )
    OR NOT (has_children OR getvariable('batch').parents_known)
  );

CREATE TEMP TABLE children AS
SELECT child.rowid AS child_row, script.script_row, child.billed_at,
  CASE WHEN child.labels IS NULL THEN script.labels ELSE map_concat(script.labels, child.labels) END AS labels,
  coalesce(cardinality(child.labels), -1) AS own_labels,
  child.tool AS own_tool, child.origin AS own_origin, script.tool, script.origin, script.scheduler
FROM jobs AS child
JOIN scripts AS script ON script.job_id = child.parent_job_id
WHERE may_be_same_place(child, script) AND child.billed_at >= getvariable('oldest_concerned');

UPDATE jobs SET has_children = true
WHERE NOT has_children AND rowid IN (
  SELECT script_row FROM children
  UNION
  -- Without parent_job_id, a job that the same account began while a script ran is taken as its
  -- statement. If when the script ran is not known, its id must also look like a statement's.
  SELECT script.script_row
  FROM (SELECT *, created_at IS NULL OR ended_at IS NULL AS untimed FROM scripts WHERE statement_type = 'SCRIPT') AS script
  ASOF JOIN (
    SELECT coalesce(project, '') AS project, coalesce(user_email, '') AS user_email, coalesce(created_at, billed_at) AS began_at,
      unnest(if(starts_with(job_id, 'script_job_'), [true, false], [false])) AS for_untimed
    FROM jobs
    WHERE NOT parent_known AND statement_type IS DISTINCT FROM 'SCRIPT' AND EXISTS (FROM scripts)
  ) AS other
    ON other.project = coalesce(script.project, '')
    AND other.user_email = coalesce(script.user_email, '')
    AND other.for_untimed = script.untimed
    AND coalesce(script.created_at, script.billed_at - INTERVAL 1 DAY) <= other.began_at
  WHERE other.began_at <= coalesce(script.ended_at, script.billed_at + INTERVAL 1 DAY)
);

-- A script names no reservation even if its statements ran in one, and nor does a query from an export without
-- that column. Each takes that of its project's queries on the nearest day with any, unless some of those ran on demand.
CREATE TEMP TABLE inferred_reservations AS
WITH recent AS NOT MATERIALIZED (
  SELECT rowid AS job_row, * REPLACE (coalesce(project, '') AS project) FROM jobs
  WHERE done AND billed_at >= getvariable('oldest_concerned')
),
unplaced AS MATERIALIZED (
  SELECT job_row, project, location, billed_at, CAST(billed_at AS DATE) AS day, billing_class, reservation, edition FROM recent
  WHERE NOT has_children AND coalesce(job_type, 'QUERY') = 'QUERY'
    AND (NOT reservation_known OR (statement_type = 'SCRIPT' AND reservation IS NULL))
    AND (bytes_billed > 0 OR slot_ms > 0)
    AND location IN (SELECT location FROM billing_classes WHERE reservation != 'default-pipeline')
),
queries AS MATERIALIZED (
  SELECT project, location, CAST(billed_at AS DATE) AS day,
    if(bool_and(reservation IS NOT NULL), max(reservation), NULL) AS reservation, arg_max(edition, reservation) AS edition
  FROM recent SEMI JOIN unplaced USING (project, location)
  WHERE coalesce(job_type, 'QUERY') = 'QUERY' AND statement_type IS DISTINCT FROM 'SCRIPT' AND reservation_known IS NOT false
    AND if(reservation IS NULL, bytes_billed > 0, reservation != 'default-pipeline')
  GROUP BY ALL
),
nearest AS (
  SELECT unplaced.*,
    if(later.day IS NULL OR unplaced.day - earlier.day <= later.day - unplaced.day, earlier, later) AS query
  FROM unplaced
  ASOF LEFT JOIN queries AS earlier
    ON earlier.project = unplaced.project AND earlier.location = unplaced.location AND earlier.day <= unplaced.day
  ASOF LEFT JOIN queries AS later
    ON later.project = unplaced.project AND later.location = unplaced.location AND later.day > unplaced.day
)
SELECT job_row, billed_at,
  class.* EXCLUDE (billing_class) REPLACE (query.reservation AS reservation, if(query.reservation IS NULL, NULL, coalesce(nearest.edition, query.edition)) AS edition)
FROM nearest JOIN billing_classes AS class USING (billing_class)
WHERE query.reservation IS DISTINCT FROM nearest.reservation;

INSERT INTO billing_classes
SELECT (SELECT count(*) FROM billing_classes) + row_number() OVER (), *
FROM (
  SELECT * EXCLUDE (job_row, billed_at) FROM inferred_reservations
  EXCEPT
  SELECT * EXCLUDE (billing_class) FROM billing_classes
);

UPDATE jobs
SET reservation = job.reservation, edition = job.edition, billing_class = class.billing_class
FROM (SELECT *, row(*COLUMNS(* EXCLUDE (job_row, billed_at))) AS facts FROM inferred_reservations) AS job
JOIN (SELECT billing_class, row(*COLUMNS(* EXCLUDE (billing_class))) AS facts FROM billing_classes) AS class
  ON class.facts IS NOT DISTINCT FROM job.facts
WHERE jobs.rowid = job.job_row;

-- A statement loses its script's comments, so the script knows better which tool ran it.
UPDATE jobs
SET tool = children.tool, origin = coalesce(children.origin, own_origin), scheduler = children.scheduler
FROM children
WHERE jobs.rowid = child_row
  AND children.tool IS NOT NULL
  AND (own_tool IS DISTINCT FROM children.tool OR own_origin IS DISTINCT FROM coalesce(children.origin, own_origin));

-- A job without text takes our fingerprint from one that has both text and the same Google hash.
CREATE TEMP TABLE regrouped AS
SELECT jobs.rowid AS job_row, jobs.billed_at, known.fingerprint
FROM (
  SELECT google_hash, min(fingerprint) AS fingerprint
  FROM jobs
  WHERE text_id IS NOT NULL
    AND google_hash IN (SELECT google_hash FROM jobs WHERE text_id IS NULL INTERSECT SELECT google_hash FROM staged_jobs)
  GROUP BY google_hash
) AS known
JOIN jobs USING (google_hash)
WHERE jobs.text_id IS NULL AND jobs.fingerprint != known.fingerprint;

UPDATE jobs SET fingerprint = regrouped.fingerprint FROM regrouped WHERE jobs.rowid = job_row;

INSERT INTO changed
SELECT billed_at FROM scripts UNION SELECT billed_at FROM children UNION SELECT billed_at FROM regrouped
UNION SELECT billed_at FROM inferred_reservations;

-- Last, because updating a map gives the row a new rowid.
UPDATE jobs SET labels = children.labels
FROM children
WHERE jobs.rowid = child_row AND cardinality(children.labels) > own_labels;
