SELECT group_hash, min(job_row) FROM cells GROUP BY group_hash
