-- A file's first and last job bound what it covers, for each project and location in it.
INSERT INTO spans
SELECT 'EXPORT', project, location, first_at, last_at
FROM (SELECT DISTINCT project, location FROM merged),
  (SELECT min(billed_at) AS first_at, max(billed_at) + INTERVAL 1 MICROSECOND AS last_at FROM merged)
EXCEPT FROM spans
