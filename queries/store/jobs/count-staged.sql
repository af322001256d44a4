SELECT count(*) AS jobs, count(*) - (SELECT count(*) FROM matches) AS added FROM staged_jobs
