INSERT INTO changed SELECT DISTINCT date_trunc('hour', billed_at) FROM superseded;
DELETE FROM jobs WHERE rowid IN (SELECT job_row FROM superseded);
