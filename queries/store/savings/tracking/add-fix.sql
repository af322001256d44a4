INSERT INTO fixes (finding_id, promise, earliest_on, fixed_on, noticed)
SELECT :id, :promise, CAST(:earliest AS DATE), CAST(:day AS DATE), :noticed WHERE NOT EXISTS (FROM fixes WHERE finding_id = :id AND undone_on IS NULL)
