-- A span of no length vouches for nothing, but keeps the other projects from passing for the whole.
INSERT INTO spans
SELECT DISTINCT 'WHOLE_EXPORT', project, location, TIMESTAMP '1970-01-01', TIMESTAMP '1970-01-01' FROM merged
EXCEPT FROM spans
