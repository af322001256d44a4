SELECT epoch_us(min(billed_at)) FROM jobs WHERE done AND billed_at < :before AND summed_by IS DISTINCT FROM 'DAY'
