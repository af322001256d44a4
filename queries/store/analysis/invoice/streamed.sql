-- A name is project.dataset.table, and a project's id may hold dots.
SELECT * REPLACE (CAST(day AS VARCHAR) AS day), regexp_replace(name, '\.[^.]*\.[^.]*$', '') AS project
FROM streamed_days
WHERE streamed_days.day BETWEEN CAST(:month AS DATE) AND last_day(CAST(:month AS DATE))
