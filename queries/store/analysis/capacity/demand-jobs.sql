-- The start, end and slot time of each replayed job. Its project is an index into the list of projects.
SELECT list_position(getvariable('demand').projects, coalesce(project, '')) - 1 AS project,
  least(epoch_us(coalesce(started_at, created_at, billed_at)), epoch_us(billed_at) - 1) AS start_us, epoch_us(billed_at) AS end_us, slot_ms, cut
FROM replayed_jobs
WHERE slot_ms > 0 AND list_contains(getvariable('demand').projects, coalesce(project, ''))
  AND (getvariable('demand').reservation = '' OR lower(reservation) = getvariable('demand').reservation)
