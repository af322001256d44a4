-- The slot time in each replayed second for which JOBS_TIMELINE is collected.
SELECT second, sum(slot_ms)::BIGINT
FROM (
  SELECT epoch_us(minute_at) // 1000000 + unnest(range(60)) AS second, unnest(slot_ms) AS slot_ms
  FROM slot_minutes AS minutes
  SEMI JOIN capacity_spans AS spans
    ON kind = 'TIMELINE' AND spans.project = minutes.project AND spans.location = minutes.location AND minute_at >= from_at AND minute_at < until_at
  SEMI JOIN replayed_times AS times ON minute_at >= times.from_at AND minute_at < times.until_at
  WHERE minute_at >= getvariable('demand').first AND minute_at < getvariable('demand').last AND location = getvariable('demand').location
    AND project IN (SELECT unnest(getvariable('demand').projects))
    AND (getvariable('demand').reservation = '' OR lower(reservation) = getvariable('demand').reservation)
)
WHERE slot_ms > 0
GROUP BY second
