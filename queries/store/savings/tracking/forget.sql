DELETE FROM findings WHERE last_found_at < :before AND mark IS DISTINCT FROM 'DISMISSED' AND id NOT IN (SELECT finding_id FROM fixes)
