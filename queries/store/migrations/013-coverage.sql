-- The files of jobs that state no span: the first and last job of each, with a row for each project
-- and location in it. Their rows in spans are worked out from these.
CREATE TABLE plain_exports (project VARCHAR, location VARCHAR NOT NULL, first_at TIMESTAMP NOT NULL, last_at TIMESTAMP NOT NULL);

INSERT INTO plain_exports
SELECT DISTINCT spans.project, spans.location,
  min(min(billed_at)) OVER file, max(max(billed_at)) OVER file
FROM spans
JOIN jobs ON jobs.project IS NOT DISTINCT FROM spans.project AND jobs.location = spans.location
  AND billed_at >= from_at AND billed_at < until_at
WHERE reach IN ('EXPORT', 'SPARSE_EXPORT')
GROUP BY spans.project, spans.location, from_at, until_at
WINDOW file AS (PARTITION BY from_at, until_at);
