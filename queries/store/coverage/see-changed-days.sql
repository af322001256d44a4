-- Exports are cut by creation time, so a job that ran on for hours says nothing of what began after it.
CREATE TEMP MACRO seen_at(billed_at, created_at) AS least(billed_at, created_at + INTERVAL 1 HOUR);

-- The first time, that is every day.
SET VARIABLE unseen = (
  SELECT if(
    EXISTS (FROM seen_days),
    {'first': date_trunc('day', min(billed_at)), 'until': date_trunc('day', max(billed_at)) + INTERVAL 1 DAY},
    {'first': TIMESTAMP '1970-01-01', 'until': TIMESTAMP '9999-01-01'}
  )
  FROM changed
);

DELETE FROM seen_days WHERE billed_day >= getvariable('unseen').first AND billed_day < getvariable('unseen').until;

INSERT INTO seen_days
SELECT CAST(billed_at AS DATE), project, location, CAST(seen AS DATE), sum(job_count),
  bitstring_agg(epoch_us(seen) // 60000000 % 1440, 0, 1439)
FROM (SELECT *, seen_at(billed_at, created_at) AS seen FROM jobs)
WHERE summed_by IS NULL AND billed_at >= getvariable('unseen').first AND billed_at < getvariable('unseen').until
GROUP BY ALL;
