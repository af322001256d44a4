-- Reads each new group from one of its jobs. GroupColumn generates the select list.
SELECT <columns>, group_hash
FROM jobs
JOIN new_groups ON new_groups.job_row = jobs.rowid
LEFT JOIN cache_misses ON cache_misses.job_row = jobs.rowid
LEFT JOIN charges ON charges.job_row = jobs.rowid
LEFT JOIN query_shapes USING (fingerprint)
