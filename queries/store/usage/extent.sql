SELECT epoch_us(min(billed_at)) AS oldest_us, epoch_us(max(billed_at)) AS newest_us FROM jobs WHERE done
