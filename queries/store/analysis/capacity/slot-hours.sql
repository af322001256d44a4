-- Slot time by location and hour, each job's spread evenly over its run, and how long jobs waited to start.
SELECT location, reservation IS NOT NULL AS reserved, hour,
  sum(slot_ms::DOUBLE * (least(end_us, (hour + 1) * 3600000000) - greatest(start_us, hour * 3600000000)) / (end_us - start_us)) AS slot_ms,
  -- Where small jobs are stored as sums, the single jobs left are no fair sample of the waits.
  count(summed_by) = 0 AS waits_known,
  count(waited_ms) FILTER (hour = start_us // 3600000000) * waits_known::INTEGER AS started,
  count(*) FILTER (hour = start_us // 3600000000 AND waited_ms >= 5000) * waits_known::INTEGER AS queued,
  coalesce(sum(waited_ms) FILTER (hour = start_us // 3600000000 AND waited_ms >= 5000), 0)::BIGINT * waits_known::INTEGER AS queued_ms
FROM (
  SELECT location, reservation, slot_ms, summed_by, date_diff('millisecond', created_at, started_at) AS waited_ms, epoch_us(billed_at) AS end_us,
    greatest(least(epoch_us(coalesce(started_at, created_at, billed_at)), end_us - 1), end_us - 172800000000) AS start_us,
    unnest(range(start_us // 3600000000, (end_us - 1) // 3600000000 + 1)) AS hour
  FROM jobs
  WHERE slot_ms > 0 AND done AND NOT has_children
    AND if(reservation IS NULL, coalesce(job_type, 'QUERY') = 'QUERY', reservation != 'default-pipeline')
)
GROUP BY ALL
