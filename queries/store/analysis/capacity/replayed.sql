CREATE OR REPLACE TEMP VIEW replayed_times AS
SELECT make_timestamp(unnest(getvariable('demand').starts)) AS from_at, make_timestamp(unnest(getvariable('demand').ends)) AS until_at;

-- The jobs that a reservation would carry, each with the share of it that the findings' fixes would remove.
CREATE OR REPLACE TEMP VIEW replayed_jobs AS
SELECT jobs.*, coalesce(cut, 0) AS cut
FROM jobs
SEMI JOIN replayed_times ON billed_at >= from_at AND billed_at < until_at
LEFT JOIN (SELECT unnest(getvariable('demand').fixed) AS fixed, unnest(getvariable('demand').cuts) AS cut) ON fixed = coalesce(fingerprint, 0)
WHERE billed_at >= getvariable('demand').first AND billed_at < getvariable('demand').last AND location = getvariable('demand').location
  AND done AND NOT has_children AND if(reservation IS NULL, coalesce(job_type, 'QUERY') = 'QUERY', reservation != 'default-pipeline');
