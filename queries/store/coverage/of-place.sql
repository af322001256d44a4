SELECT reach, project, location, epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us
FROM spans
WHERE project IS NOT DISTINCT FROM :project AND location = :location
