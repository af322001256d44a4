-- What an administration project's reservations were billed for, in runs of consecutive minutes
-- within an hour. For `querytab import`, replace PROJECT and LOCATION, and run:
--
--   bq query --nouse_legacy_sql --format=json --max_rows=100000000 \
--     --parameter=read_from:TIMESTAMP:2026-07-01 --parameter=read_until:TIMESTAMP:2026-08-01 \
--     < reservations.sql > reservations.json
--
-- The exported_ columns tell Querytab that there were no other reservations, so add no condition.
WITH minutes AS (
  SELECT
    reservation_id,
    edition,
    period_start,
    TIMESTAMP_TRUNC(period_start, HOUR) AS hour_start,
    -- slot_capacity is the newer name for slots_assigned. With neither, the row is unknown and not zero.
    -- A failover reservation shows in two locations, and its baseline is billed where it was created.
    IF(is_creation_region IS FALSE, 0, COALESCE(slot_capacity, slots_assigned)) AS baseline_slots,
    COALESCE(NULLIF(timeline.max_slots, 0), COALESCE(slot_capacity, slots_assigned) + COALESCE(timeline.autoscale.max_slots, 0)) AS ceiling_slots,
    -- The array is empty only in a minute in which nothing changed.
    COALESCE(
      period_autoscale_slot_seconds,
      (SELECT SUM(detail.autoscale_current_slots) FROM UNNEST(timeline.per_second_details) AS detail),
      60 * timeline.autoscale.current_slots,
      0
    ) AS autoscaled
  FROM `PROJECT`.`region-LOCATION`.INFORMATION_SCHEMA.RESERVATIONS_TIMELINE AS timeline
  WHERE period_start >= @read_from AND period_start < @read_until
),
runs AS (
  SELECT
    *,
    DIV(UNIX_SECONDS(period_start), 60) - DENSE_RANK() OVER (
      PARTITION BY reservation_id, edition, hour_start, baseline_slots, ceiling_slots ORDER BY period_start
    ) AS run
  FROM minutes
)
SELECT
  reservation_id,
  edition,
  UNIX_MICROS(MIN(period_start)) AS period_start_micros,
  COUNT(DISTINCT period_start) AS period_minutes,
  baseline_slots,
  ceiling_slots,
  SUM(autoscaled) AS period_autoscale_slot_seconds,
  COUNT(*) OVER () AS exported_rows,
  UNIX_MICROS(@read_from) AS exported_from,
  UNIX_MICROS(@read_until) AS exported_until,
  UNIX_MICROS(CURRENT_TIMESTAMP()) AS exported_at
FROM runs
GROUP BY reservation_id, edition, hour_start, baseline_slots, ceiling_slots, run
