SELECT CAST(max(day) AS VARCHAR) FROM storage_usage WHERE project = :project AND location = :location
