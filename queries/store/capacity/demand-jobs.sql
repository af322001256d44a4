-- The runs of the jobs that a reservation would carry, each with its project's place in the list.
SELECT list_position(getvariable('demand').projects, coalesce(project, '')) - 1 AS project,
  least(epoch_us(coalesce(started_at, created_at, billed_at)), epoch_us(billed_at) - 1) AS start_us, epoch_us(billed_at) AS end_us, slot_ms
FROM jobs
WHERE billed_at >= getvariable('demand').first AND billed_at < getvariable('demand').last AND location = getvariable('demand').location
  AND done AND NOT has_children AND slot_ms > 0 AND list_contains(getvariable('demand').projects, coalesce(project, ''))
  AND if(reservation IS NULL, coalesce(job_type, 'QUERY') = 'QUERY', reservation != 'default-pipeline')
  AND (getvariable('demand').reservation = '' OR lower(reservation) = getvariable('demand').reservation)
