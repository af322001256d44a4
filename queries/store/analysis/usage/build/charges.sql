-- Each job's share of the capacity bill. Google bills slots by the clock, so what a job used before the
-- day on which it ended is carried back to that hour. Any part of its run that has no bill is priced
-- at the pay-as-you-go rate, and the job marked as partly billed (share 3, as RateTable.Share numbers it).
CREATE OR REPLACE TEMP TABLE priced_pieces AS
SELECT job_row, hour, share, slot_ms * rate AS charge, slot_ms * list_rate AS list_charge, end_us >= day_end_us AS earlier, piece_us, run_us
FROM pieces JOIN hourly_rates USING (id);

CREATE OR REPLACE TEMP TABLE charges AS
SELECT job_row, if(sum(piece_us) = any_value(run_us), max(share), 3) AS share,
  round(coalesce(sum(charge) FILTER (NOT earlier), 0) + sum(list_charge) * (any_value(run_us) - sum(piece_us)) / sum(piece_us))::BIGINT AS charge,
  coalesce(sum(round(charge)) FILTER (earlier), 0)::BIGINT AS carried
FROM priced_pieces GROUP BY job_row;

CREATE OR REPLACE TEMP TABLE carried AS
SELECT job_row, hour * 4 AS quarter, charges.share, round(priced_pieces.charge)::BIGINT AS charge
FROM priced_pieces JOIN charges USING (job_row) WHERE earlier;

INSERT INTO derived.slot_use
SELECT reservation, hour, max(used_ms) FROM billed_hours JOIN hourly_rates USING (id)
WHERE hour * 4 >= <first> AND hour * 4 < <until> AND used_ms > 0 GROUP BY ALL;
