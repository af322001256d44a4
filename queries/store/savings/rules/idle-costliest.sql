FROM review_tables
WHERE is_base AND name IN (SELECT name FROM idle_tables WHERE cost >= :minimum ORDER BY cost DESC, project, name LIMIT :tables)
ORDER BY project, name
