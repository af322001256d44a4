DELETE FROM spans
WHERE reach = :reach AND project IS NOT DISTINCT FROM :project AND location = :location
  AND from_at <= :until AND until_at >= :from
RETURNING epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us
