DELETE FROM fixes WHERE finding_id = :id AND undone_on IS NULL 
