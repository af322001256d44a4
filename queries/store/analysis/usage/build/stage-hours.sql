CREATE OR REPLACE TEMP TABLE billed_hours (id INTEGER, reservation VARCHAR, hour BIGINT, from_us BIGINT, until_us BIGINT, day_end_us BIGINT, share INTEGER);
CREATE OR REPLACE TEMP TABLE hourly_rates (id INTEGER, rate DOUBLE, list_rate DOUBLE, used_ms DOUBLE);

-- Each job's slot time, spread evenly over its run and cut at the hours that we have a bill for.
CREATE OR REPLACE TEMP VIEW pieces AS
SELECT job_row, id, hour, share, end_us, day_end_us, end_us - start_us AS run_us,
  least(end_us, until_us) - greatest(start_us, from_us) AS piece_us,
  slot_ms::DOUBLE * piece_us / run_us AS slot_ms
FROM (
  SELECT rowid AS job_row, lower(reservation) AS reservation, slot_ms, epoch_us(billed_at) AS end_us,
    greatest(least(epoch_us(coalesce(started_at, created_at, billed_at)), end_us - 1), end_us - 172800000000) AS start_us,
    unnest(range(start_us // 3600000000, (end_us - 1) // 3600000000 + 1)) AS hour
  FROM jobs
  WHERE reservation IS NOT NULL AND slot_ms > 0 AND done AND NOT has_children
    AND billed_at >= <start> AND billed_at < <end>
)
JOIN billed_hours USING (reservation, hour)
WHERE piece_us > 0;
