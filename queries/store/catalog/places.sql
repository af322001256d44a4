SELECT project, location FROM streaming_spans
UNION
SELECT project, location FROM storage_snapshots WHERE project IS NOT NULL
