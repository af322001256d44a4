MERGE INTO catalog_reads AS old
USING (SELECT :subject, :project, :location, CAST(:takenAt AS TIMESTAMP)) AS new (subject, project, location, taken_at)
USING (subject, project, location)
WHEN MATCHED AND new.taken_at > old.taken_at THEN UPDATE
WHEN NOT MATCHED THEN INSERT
