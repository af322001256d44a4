UPDATE fixes SET undone_on = CAST(:day AS DATE) WHERE finding_id = :id AND undone_on IS NULL
