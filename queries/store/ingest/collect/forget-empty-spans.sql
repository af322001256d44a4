DELETE FROM spans WHERE from_at = until_at AND reach IN ('PROJECT', 'ORGANIZATION', 'OWN_JOBS')
