SELECT epoch_us(billed_at) // 86400000000 AS day, sum(job_count)::BIGINT AS jobs FROM jobs WHERE user_email = getvariable('person').address GROUP BY day
