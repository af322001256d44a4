SELECT epoch_us(max(billed_at)) FROM jobs WHERE done
