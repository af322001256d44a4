SELECT project
FROM table_storage
WHERE location = :location AND project IS NOT NULL
  AND day = (SELECT max(day) FROM table_storage WHERE location = :location)
GROUP BY project
ORDER BY sum(active_logical + long_term_logical) FILTER (NOT deleted) DESC NULLS LAST, project
LIMIT :projects
