-- Each job's share of the capacity bill, if there is one for all of its run. Google bills slots by
-- the clock, so what a job used before the day on which it ended is carried back to that hour.
CREATE OR REPLACE TEMP TABLE priced_pieces AS
SELECT job_row, hour, share, slot_ms * rate AS charge, end_us >= day_end_us AS earlier, piece_us, run_us FROM pieces JOIN hourly_rates USING (id);

CREATE OR REPLACE TEMP TABLE charges AS
SELECT job_row, max(share) AS share, round(coalesce(sum(charge) FILTER (NOT earlier), 0))::BIGINT AS charge
FROM priced_pieces GROUP BY job_row HAVING sum(piece_us) = any_value(run_us);

CREATE OR REPLACE TEMP TABLE carried AS
SELECT job_row, hour * 4 AS quarter, charges.share, round(priced_pieces.charge)::BIGINT AS charge
FROM priced_pieces JOIN charges USING (job_row) WHERE earlier;
