SELECT DISTINCT project, location FROM storage_snapshots WHERE project IS NOT NULL
