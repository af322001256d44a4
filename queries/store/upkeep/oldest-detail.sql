SELECT epoch_us(min(billed_at)) FROM jobs WHERE done AND billed_at < :before AND NOT starts_with(job_id, 'rollup_')
