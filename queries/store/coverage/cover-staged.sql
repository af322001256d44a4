INSERT INTO plain_exports
FROM (SELECT DISTINCT project, location FROM incoming),
  (
    SELECT min(seen), max(seen)
    FROM (SELECT seen_at(coalesce(ended_at, started_at, created_at), created_at) AS seen FROM incoming)
  )
EXCEPT FROM plain_exports;

-- The file may have guessed a project or location for jobs whose real one is stored.
DELETE FROM plain_exports WHERE (project, location) IN (SELECT (project, location) FROM former_places);

-- The projects and locations of this file, and all that are tied to them by sharing other files.
CREATE TEMP TABLE exported_together AS
WITH RECURSIVE places(project, location) AS (
  SELECT project, location FROM incoming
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

CREATE TEMP VIEW seen_together AS FROM seen_days WHERE (project, location) IN (SELECT (project, location) FROM exported_together);

CREATE TEMP TABLE inferred_spans AS FROM spans LIMIT 0;
