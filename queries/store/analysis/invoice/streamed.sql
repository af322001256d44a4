-- What was streamed into each table in a month. A name is project.dataset.table, and a project's id may hold dots.
SELECT name AS "table", location, day, api, row_count AS "rows", bytes, regexp_replace(name, '\.[^.]*\.[^.]*$', '') AS project
FROM streamed_days
WHERE day BETWEEN CAST(:month AS DATE) AND last_day(CAST(:month AS DATE))
