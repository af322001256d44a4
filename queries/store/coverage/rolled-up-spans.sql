SELECT epoch_us(from_at) AS from_us, epoch_us(until_at) AS until_us, zone FROM rolled_up_spans
