SELECT (SELECT count(*) FROM jobs), (SELECT count(*) FROM properties)
