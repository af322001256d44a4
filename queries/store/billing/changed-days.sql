SELECT DISTINCT epoch_us(billed_at) // 86400000000 FROM changed
