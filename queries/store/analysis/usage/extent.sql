-- The first and last times with any compute cost. A reservation is billed whether or not any job runs.
SELECT min(oldest) AS oldest, max(newest) AS newest
FROM (
  SELECT min(billed_at) AS oldest, max(billed_at) AS newest FROM jobs WHERE done
  UNION ALL
  SELECT min(from_at), max(from_at + to_minutes(minutes) - INTERVAL 1 SECOND) FROM reservation_periods
  UNION ALL
  SELECT from_at, until_at - INTERVAL 1 SECOND FROM capacity_spans AS spans
  SEMI JOIN commitment_changes AS changes ON changes.admin_project = spans.project AND changes.location = spans.location
  WHERE kind = 'RESERVATIONS' AND from_at < until_at
)
