MERGE INTO text_sources AS old
USING (
  SELECT :project AS project, :location AS location, CAST(:now AS TIMESTAMP) AS attempted_at,
    if(:worked, CAST(:from AS TIMESTAMP), NULL) AS asked_from, if(:worked, CAST(:now AS TIMESTAMP), NULL) AS asked_until,
    :refused AS refused, CAST(:problem AS VARCHAR) AS problem
) AS new
USING (project, location)
WHEN MATCHED THEN UPDATE SET attempted_at = new.attempted_at, refused = new.refused, problem = new.problem,
  asked_from = least(old.asked_from, new.asked_from), asked_until = greatest(old.asked_until, new.asked_until)
WHEN NOT MATCHED THEN INSERT
