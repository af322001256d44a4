SELECT coalesce(sum(job_count), 0)::BIGINT FROM jobs WHERE user_email = :alias
