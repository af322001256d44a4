SELECT profile, min(job_row) FROM cells GROUP BY profile
