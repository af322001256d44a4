-- When each administration project first and last paid for slots. A commitment that has not ended has no last time.
SELECT admin_project, location, min(from_at) AS from_at,
  if(bool_or(until_at IS NULL), NULL, max(until_at)) AS until_at
FROM (
  SELECT admin_project, location, from_at, from_at + to_minutes(minutes) AS until_at FROM reservation_periods
  UNION ALL
  SELECT admin_project, location, min(changed_at), if(arg_max(slots, (changed_at, -slots)) > 0, NULL, max(changed_at))
  FROM commitment_changes
  GROUP BY admin_project, location, commitment_id
)
GROUP BY admin_project, location
