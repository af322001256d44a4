SELECT count(*) AS jobs, count(*) - (SELECT count(*) FROM matches) AS added, (SELECT count(*) FROM left_out_in_doubt) AS doubtful FROM staged_jobs
