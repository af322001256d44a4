SELECT coalesce(sum(job_count), 0)::BIGINT FROM <usage> WHERE labels IS NULL
