DELETE FROM job_stages AS old
WHERE EXISTS (FROM staged_catalog AS new WHERE new.job_id = old.job_id AND coalesce(new.project = old.project, true));

INSERT INTO job_stages FROM staged_catalog;

-- Counted from the newest job, so that an old export keeps its plans.
DELETE FROM job_stages WHERE ended_by < (SELECT max(billed_at) FROM jobs) - INTERVAL 35 DAY;
