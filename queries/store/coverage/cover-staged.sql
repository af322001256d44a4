-- Exports are cut by creation time, so a job that ran on for hours says nothing of what began after it.
CREATE TEMP MACRO seen_at(billed_at, created_at) AS least(billed_at, created_at + INTERVAL 1 HOUR);

INSERT INTO plain_exports
FROM (SELECT DISTINCT project, location FROM merged),
  (SELECT min(seen_at(billed_at, created_at)), max(seen_at(billed_at, created_at)) FROM merged)
EXCEPT FROM plain_exports;

-- A file's guessed project or location is deleted once its jobs have moved to the real one.
DELETE FROM plain_exports WHERE (project, location) NOT IN (SELECT DISTINCT (project, location) FROM jobs);

-- The projects and locations of this file, and all that are tied to them by sharing other files.
CREATE TEMP TABLE exported_together AS
WITH RECURSIVE places(project, location) AS (
  SELECT project, location FROM merged
  UNION
  SELECT other.project, other.location
  FROM (
    SELECT DISTINCT own.first_at, own.last_at FROM plain_exports AS own
    SEMI JOIN places ON places.project IS NOT DISTINCT FROM own.project AND places.location = own.location
  )
  JOIN plain_exports AS other USING (first_at, last_at)
)
FROM places;

DELETE FROM spans
WHERE reach IN ('EXPORT', 'SPARSE_EXPORT') AND (project, location) IN (SELECT (project, location) FROM exported_together);

CREATE TEMP TABLE seen_minutes AS
SELECT project, location, epoch_us(seen_at(billed_at, created_at)) // 60000000 AS minute, sum(job_count) AS jobs
FROM jobs
WHERE summed_by IS NULL AND (project, location) IN (SELECT (project, location) FROM exported_together)
GROUP BY ALL;
