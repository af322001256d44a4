-- Slot time by location and hour, each job's spread evenly over its run, and how long jobs waited to start.
WITH runs AS NOT MATERIALIZED (
  SELECT location, reservation IS NOT NULL AS reserved, slot_ms, summed_by IS NOT NULL AS summed,
    epoch_ms(started_at) - epoch_ms(created_at) AS waited_ms, epoch_us(billed_at) AS end_us,
    greatest(least(epoch_us(coalesce(started_at, created_at, billed_at)), end_us - 1), end_us - 172800000000) AS start_us,
    start_us // 3600000000 AS first_hour, (end_us - 1) // 3600000000 AS last_hour
  FROM jobs
  -- A job's slot time is spread over two days at most.
  WHERE billed_at >= :start AND billed_at <= :lastEnd AND slot_ms > 0 AND done AND NOT has_children
    AND if(reservation IS NULL, coalesce(job_type, 'QUERY') = 'QUERY', reservation != 'default-pipeline')
),
-- Most jobs end in the hour that they began in, and are much quicker to sum without a list of hours.
pieces AS (
  SELECT location, reserved, summed, first_hour AS hour, waited_ms, slot_ms::DOUBLE AS slot_ms FROM runs WHERE first_hour = last_hour
  UNION ALL
  SELECT location, reserved, summed, hour, if(hour = first_hour, waited_ms, NULL),
    slot_ms::DOUBLE * (least(end_us, (hour + 1) * 3600000000) - greatest(start_us, hour * 3600000000)) / (end_us - start_us)
  FROM (SELECT *, unnest(range(first_hour, last_hour + 1)) AS hour FROM runs WHERE first_hour < last_hour)
)
SELECT location, reserved, hour, sum(slot_ms) AS slot_ms,
  -- Where small jobs are stored as sums, the single jobs left are no fair sample of the waits.
  NOT bool_or(summed) AS waits_known,
  count(waited_ms) * waits_known::INTEGER AS started,
  count(if(waited_ms >= 5000, 1, NULL)) * waits_known::INTEGER AS queued,
  sum(if(waited_ms >= 5000, waited_ms, 0))::BIGINT * waits_known::INTEGER AS queued_ms
FROM pieces
GROUP BY location, reserved, hour
