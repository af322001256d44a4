-- The first and last times with any compute cost. A reservation is billed whether or not any job runs.
-- A job with a date far ahead is a mistake, which must not move every default period.
SELECT min(oldest) AS oldest, max(newest) AS newest
FROM (
  SELECT min(billed_at) AS oldest, max(billed_at) AS newest FROM jobs WHERE done AND billed_at < :tooLate
  UNION ALL
  SELECT min(from_at), max(from_at + to_minutes(minutes) - INTERVAL 1 SECOND) FROM reservation_periods
  UNION ALL
  SELECT from_at, until_at - INTERVAL 1 SECOND FROM capacity_spans AS spans
  SEMI JOIN commitment_changes AS changes ON changes.admin_project = spans.project AND changes.location = spans.location
  WHERE kind = 'RESERVATIONS' AND from_at < until_at
)
