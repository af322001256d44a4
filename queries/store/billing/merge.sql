CREATE TEMP TABLE staged_lines AS
SELECT account, invoice_month, day, hour_at, service, sku, feature, project, location, cost_type, currency, per_usd, usage_unit,
  sum(cost) AS cost, if(count(cost_at_list) = count(*), sum(cost_at_list), NULL) AS cost_at_list,
  sum(free_tier_credits) AS free_tier_credits, sum(discount_credits) AS discount_credits, sum(other_credits) AS other_credits,
  if(count(usage_amount) = count(*), sum(usage_amount), NULL) AS usage_amount, max(exported_at) AS exported_at
FROM staged_rows
GROUP BY ALL;

-- An export by the hour covers the time from its first row to its last, so maybe only part of a day.
CREATE TEMP TABLE staged_days AS
WITH export AS (SELECT min(hour_at) AS first_hour, max(hour_at) AS last_hour FROM staged_lines)
SELECT invoice_month, day, first_hour, last_hour, max(exported_at) AS exported_at, sum(cost) AS cost,
  bool_or(hour_at IS NULL) OR (
    first_hour <= timezone('UTC', timezone('America/Los_Angeles', CAST(day AS TIMESTAMP)))
    AND last_hour + INTERVAL 1 HOUR >= timezone('UTC', timezone('America/Los_Angeles', CAST(day + 1 AS TIMESTAMP)))
  ) AS whole
FROM staged_lines, export
GROUP BY invoice_month, day, first_hour, last_hour;

-- A line that names no account or project could be of any.
CREATE TEMP TABLE replaced AS
SELECT old.rowid AS line_row, old.* FROM invoice_lines AS old
JOIN staged_days AS new USING (invoice_month, day)
WHERE (whole OR old.hour_at IS NULL OR old.hour_at BETWEEN first_hour AND last_hour)
  AND EXISTS (
    FROM (SELECT DISTINCT invoice_month, day, account, project FROM staged_lines) AS payer
    WHERE payer.invoice_month = old.invoice_month AND payer.day = old.day
      AND coalesce(payer.account = old.account, true) AND coalesce(payer.project = old.project, true)
  );

-- Google only ever adds rows, so an earlier export of a day holds less. So does a part of a day that
-- costs less than the day's stored sum.
CREATE TEMP TABLE kept_days AS
SELECT invoice_month, day
FROM staged_days AS new
JOIN (
  SELECT invoice_month, day, max(exported_at) AS exported_at, sum(cost) FILTER (hour_at IS NULL) AS summed_cost FROM replaced GROUP BY ALL
) AS old USING (invoice_month, day)
WHERE old.exported_at > new.exported_at OR (NOT whole AND new.cost < old.summed_cost);

DELETE FROM invoice_lines WHERE rowid IN (SELECT line_row FROM replaced ANTI JOIN kept_days USING (invoice_month, day));
INSERT INTO invoice_lines BY NAME FROM staged_lines ANTI JOIN kept_days USING (invoice_month, day);

DELETE FROM invoice_jobs AS old
WHERE EXISTS (
  FROM staged_jobs AS new
  WHERE new.job_id = old.job_id AND new.project = old.project AND new.day = old.day
    AND coalesce(new.location = old.location, true)
);

INSERT INTO invoice_jobs SELECT project, location, job_id, id_hash, day, sum(bytes) FROM staged_jobs GROUP BY ALL;
