SELECT epoch_us(billed_at) FROM jobs WHERE NOT done
