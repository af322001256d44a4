INSERT INTO snapshot VALUES (CAST(CAST(:takenAt AS TIMESTAMP) AS DATE), :takenAt, :project, :location, :whole)
