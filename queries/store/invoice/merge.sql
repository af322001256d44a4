-- Lines that name no account could be of any.
CREATE TEMP MACRO same_day(a, b) AS
  a.day = b.day AND a.invoice_month = b.invoice_month AND coalesce(a.account = b.account, true);

CREATE TEMP TABLE staged_days AS
SELECT account, invoice_month, day, max(exported_at) AS exported_at FROM staged_lines GROUP BY ALL;

-- Google only ever adds rows, so an earlier export of a day holds less.
DELETE FROM staged_days AS new
WHERE EXISTS (FROM invoice_lines AS old WHERE same_day(old, new) AND old.exported_at > new.exported_at);

DELETE FROM invoice_lines AS old WHERE EXISTS (FROM staged_days AS new WHERE same_day(old, new));

INSERT INTO invoice_lines
FROM staged_lines AS line
WHERE EXISTS (
  FROM staged_days AS new
  WHERE new.day = line.day AND new.invoice_month = line.invoice_month AND new.account IS NOT DISTINCT FROM line.account
);

DELETE FROM invoice_jobs AS old
WHERE EXISTS (
  FROM staged_jobs AS new
  WHERE new.job_id = old.job_id AND new.project = old.project AND new.day = old.day
    AND coalesce(new.location = old.location, true)
);

INSERT INTO invoice_jobs SELECT project, location, job_id, id_hash, day, sum(bytes) FROM staged_jobs GROUP BY ALL;
